//! Times the hot paths: `cargo bench --features unstable-internals`.

use std::hint::black_box;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use waystone::{Engine, Evaluation, Game, Limits, Position, Stop, unstable};

fn middlegame() -> Game {
    Game::from_tps("x4,2,2/x,1221C,x4/1,x,2C,12,1,1/x,2,1,1,x2/x,2,2,1,x2/1,2,x4 1 13", 4).unwrap()
}

/// As a user of the library would write it.
fn public_perft(position: &mut Position, depth: u32) -> u64 {
    if depth == 1 {
        return position.count_moves().into();
    }
    let mut paths = 0;
    position.clone().for_each_move(|mv| {
        let undo = position.play(mv).unwrap();
        paths += public_perft(position, depth - 1);
        position.undo(undo);
    });
    paths
}

fn rules(criterion: &mut Criterion) {
    let game = middlegame();
    criterion.bench_function("legal moves", |b| b.iter(|| black_box(&game).legal_moves()));
    criterion.bench_function("win in one", |b| b.iter(|| unstable::winning_move(black_box(&game))));
    let mut group = criterion.benchmark_group("perft");
    group.throughput(Throughput::Elements(unstable::perft(&game, 3)));
    group.bench_function("depth 3", |b| b.iter(|| unstable::perft(black_box(&game), 3)));
    let mut position = Position::from(&game);
    group.bench_function("depth 3, public", |b| b.iter(|| public_perft(black_box(&mut position), 3)));
}

fn search(criterion: &mut Criterion) {
    const NODES: u64 = 50_000;
    let (game, mut engine) = (middlegame(), Engine::new());
    let mut group = criterion.benchmark_group("search");
    group.throughput(Throughput::Elements(NODES));
    for (name, evaluation) in [("network", Evaluation::Network), ("classic", Evaluation::Classic)] {
        engine.set_evaluation(evaluation);
        group.bench_function(name, |b| {
            b.iter(|| {
                engine.new_game();
                engine.search(&game, &Limits::nodes(NODES), &Stop::new(), |_| {})
            })
        });
    }
}

criterion_group!(benches, rules, search);
criterion_main!(benches);
