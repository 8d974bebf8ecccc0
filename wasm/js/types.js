// Types alone, which `types.d.ts` declares.

export {};
