// A game of Waystone's own, for a visitor who has none to review.

export const EXAMPLE_GAME = `[Size "5"]
[Komi "2"]
[Event "Level 8 against itself"]

1. a1 e5 2. c3 b2 3. e4 d2 4. e3 e2 5. Cd3 b1 6. c2 Cc1 7. d3- d1 8. Se1 c4 9. b4 c1+ 10. d3 b3 11. c1 b1>
12. e1< d4 13. 2d1< e2+ 14. d1 d5 15. d3> d5> 16. d3 d5 17. 3e3+12 d5> 18. 2e4<11 5e5<212 19. 2d4+ c5>
20. c5 R-0`;
