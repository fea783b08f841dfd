//! A bad argument gets an error that names it, and an extreme one a plain answer.

use std::fmt::{Debug, Display};
use std::ops::ControlFlow;

use quadrille::format::{self, Cnf};
use quadrille::graph::{Board, Graph, Picture, Piece, Topology};
use quadrille::queens::{self, Kind, Position, Pursuit, Question, Side};
use quadrille::{
    Bounds, Builder, Engine, Error, Goal, Node, Settings, Solver, Stop, Warning, limits,
};

use crate::{LISTERS, pairings};

const HUGE: usize = usize::MAX;

#[track_caller]
fn assert_says<T: Debug>(result: Result<T, impl Display>, words: &str) {
    let message = result.map_err(|error| error.to_string()).unwrap_err();
    assert!(message.contains(words), "{message:?} does not say {words:?}");
}

/// Every way to ask gives the same error.
#[track_caller]
fn assert_refused(solver: Solver<'_, usize, (usize, usize)>, words: &str) {
    assert_says(solver.first(), words);
    assert_says(solver.count(), words);
    assert_says(solver.uniqueness(), words);
    assert_says(solver.backbone(), words);
    assert_says(solver.estimate(), words);
    assert_says(solver.solutions(), words);
    assert_says(solver.visit(|_| ControlFlow::Continue(())), words);
    assert_says(solver.solve(Goal::Best(2)), words);
    assert_says(solver.solve(Goal::Sample(2)), words);
}

#[test]
fn the_builder_reports_its_first_mistake() {
    let mistake = |step: fn(&mut Builder<usize, (), char>), words| {
        let mut builder = Builder::with_colours();
        builder.primary([0]).secondary([1]).option((), [0]);
        step(&mut builder);
        builder.option((), [0]).cost(1);
        assert_says(builder.build(), words);
    };
    mistake(|b| _ = b.secondary([0]), "item 0 is declared twice");
    mistake(|b| _ = b.primary_times([2], 0..0), "item 2 has a lower bound above");
    mistake(|b| _ = b.primary(2..HUGE), "items, which is the limit");
    mistake(|b| _ = b.option((), 0..HUGE), "option 1 holds item 2, which has not been declared");
    mistake(|b| _ = b.option((), [1]).colour(1, 'r'), "option 1 holds item 1 twice");
    mistake(|b| _ = b.option((), []).colour(0, 'r'), "option 1 gives a colour to 0");
    mistake(|b| _ = b.option((), [0]).cost(i64::MIN).cost(-1), "cost of option 1");
    mistake(|b| _ = b.amend(HUGE).items([0]).cost(1), "there is no option");
    mistake(|b| _ = b.amend(0).items([0]), "option 0 holds item 0 twice");
    mistake(|b| _ = b.secondary([1]).option((), [7]), "item 1 is declared twice");
}

#[test]
fn extreme_bounds_mean_what_they_say() {
    let cases: [(Bounds, u64); 7] = [
        (0.into(), 1),
        ((..).into(), 8),
        ((..=HUGE).into(), 8),
        ((2..HUGE).into(), 4),
        ((..=(1 << 31) + 1).into(), 8),
        (HUGE.into(), 0),
        ((HUGE..).into(), 0),
    ];
    for (bounds, count) in cases {
        let mut builder = Builder::new();
        builder.primary_times(["only"], bounds);
        (0..3).for_each(|_| _ = builder.option((), ["only"]));
        let problem = builder.build().unwrap();
        for engine in LISTERS.into_iter().chain([Engine::Memo]) {
            let solver = problem.solver().with(Settings::new().engine(engine));
            assert_eq!(solver.count().unwrap(), count, "{bounds} on {engine:?}");
        }
        let is_starved = matches!(problem.warnings()[..], [Warning::TooFewOptions { .. }]);
        assert_eq!(is_starved, count == 0);
        Cnf::new(&problem).unwrap().write(std::io::sink()).unwrap();
    }
}

#[test]
fn a_problem_of_nothing_has_the_empty_solution() {
    let problem = pairings(0);
    let group = problem.symmetry().map_options(|_| HUGE).build().unwrap();
    for engine in LISTERS {
        let solver = problem.solver().with(Settings::new().engine(engine)).symmetry(&group);
        for solver in [solver.clone(), solver.clone().minimise(), solver.project([])] {
            assert_eq!(solver.count().unwrap(), 1);
            assert_eq!(solver.first().unwrap().unwrap().options(), [0; 0]);
            assert_eq!(solver.solutions().unwrap().count(), 1);
            assert_eq!(solver.solve(Goal::Sample(2)).unwrap().solutions().len(), 2);
            assert_eq!(solver.estimate().unwrap().solutions(), 1.0);
            assert!(solver.backbone().unwrap().unwrap().always().is_empty());
        }
    }
}

#[test]
fn numbers_and_items_of_another_problem_are_refused() {
    let (small, large) = (pairings(4), pairings(8));
    let foreign = large.solver().first().unwrap().unwrap().options().to_vec();
    assert_says(small.check(&foreign[3..]), "there is no option");
    assert!(small.option(6).is_none() && small.cost(HUGE).is_none());
    assert_eq!(small.solver().first().unwrap().unwrap().colour(&7), None);

    assert_refused(small.solver().given(foreign.clone()), "there is no option");
    assert_refused(small.solver().forbid(0..HUGE), "there is no option 6");
    assert_refused(small.solver().forbid([HUGE / 2 + 1]), "there is no option");
    assert_refused(small.solver().minimise().incumbent(foreign), "the incumbent is no solution");
    assert_refused(small.solver().branch_first([7]), "7 is not a primary item");
    assert_refused(small.solver().branch_last(0..HUGE), "4 is not a primary item");
    assert_refused(small.solver().project([7]), "7 is not a primary item");

    let group = large.symmetry().build().unwrap();
    assert_refused(small.solver().symmetry(&group), "another problem");
    assert_says(Cnf::new(&small).unwrap().break_symmetry(&group), "another problem");
    assert_says(Cnf::new(&small).unwrap().given([HUGE]), "there is no option");

    let is_lost = |node: &Node| [6, HUGE / 2 + 1, HUGE].iter().any(|&option| node.is_live(option));
    for engine in LISTERS {
        let solver = small.solver().with(Settings::new().engine(engine));
        assert_eq!(solver.prune("lost", || is_lost).count().unwrap(), 3);
    }
}

#[test]
fn a_changed_problem_forgets_its_symmetry_and_what_was_compiled() {
    let problem = pairings(6);
    let group = problem.symmetry().build().unwrap();
    assert_eq!(problem.solver().symmetry(&group).count().unwrap(), 15);
    let mut builder = problem.into_builder();
    builder.option((0, 5), 0..6);
    let problem = builder.build().unwrap();
    assert_eq!(problem.solver().count().unwrap(), 16);
    assert_refused(problem.solver().symmetry(&group), "another problem");
}

#[test]
fn maps_that_are_no_symmetry_are_refused() {
    let problem = pairings(4);
    let group = || problem.symmetry().map_options(|option| option);
    assert_says(
        group().map_options(|_| HUGE).build(),
        "generator 1 has no image for option 0 (0, 1)",
    );
    assert_says(group().map_options(|_| 0).build(), "no image for option 1 (0, 2)");
    assert_says(group().map_options(|option| 5 - option).build(), "changes the cost of option 0");
    assert_says(group().map_payloads(|&(a, b)| (b, a)).build(), "no image for option 0");
    assert_says(group().map_items(|item| item + 1).build(), "no image");
    let swap = |option| [1, 0, 2, 3, 4, 5][option];
    assert_says(group().map_options(swap).build(), "does not take item 1 to an item");
    assert_eq!(format!("{:?}", group().build().unwrap()), "Symmetry { order: 1, .. }");
}

#[test]
fn senseless_settings_are_refused() {
    let problem = pairings(6);
    let with = |settings| problem.solver().with(settings);
    for threads in [0, limits::THREADS + 1, HUGE] {
        assert_refused(with(Settings::new().threads(threads)), "threads");
    }
    for (part, parts) in [(0, 0), (0, 3), (4, 3), (HUGE, HUGE)] {
        assert_refused(with(Settings::new().shard(part, parts)), "there is no shard");
    }
    assert_says(problem.solver().solve(Goal::Best(0)), "at least one");
    assert_says(problem.solver().solve(Goal::Sample(HUGE)), "samples");

    let folder = tempfile::tempdir().unwrap();
    for path in [folder.path().into(), folder.path().join("no/such/folder")] {
        assert!(matches!(
            with(Settings::new().checkpoint(&path)).count(),
            Err(Error::Checkpoint(_))
        ));
        assert!(matches!(quadrille::merge([path]), Err(Error::Checkpoint(_))));
    }
    assert_says(quadrille::merge([""; 0]), "no files");
}

#[test]
fn extreme_settings_have_plain_answers() {
    let problem = pairings(10);
    let with = |settings| problem.solver().with(settings);
    let mut harmless = vec![Settings::new().node_limit(u64::MAX).solution_limit(u64::MAX).seed(!0)];
    for bytes in [0, 1, HUGE] {
        harmless.push(Settings::new().engine(Engine::Memo).memory(bytes));
    }
    #[cfg(feature = "clock")]
    let folder = tempfile::tempdir().unwrap();
    #[cfg(feature = "clock")]
    {
        use std::time::Duration;
        harmless.push(Settings::new().time_limit(Duration::MAX));
        for (name, interval) in [("often", Duration::ZERO), ("never", Duration::MAX)] {
            let saving = Settings::new().checkpoint(folder.path().join(name));
            harmless.push(saving.checkpoint_every(interval));
        }
    }
    for settings in harmless {
        assert_eq!(with(settings).count().unwrap(), 945);
    }
    assert_eq!(problem.solver().solve(Goal::Best(HUGE)).unwrap().solutions().len(), 945);
    assert!(problem.solver().solve(Goal::Sample(0)).unwrap().solutions().is_empty());

    let stop = |settings| with(settings).visit(|_| panic!("nothing was wanted")).unwrap().stop();
    assert_eq!(stop(Settings::new().solution_limit(0)), Some(Stop::Solutions));
    assert_eq!(stop(Settings::new().node_limit(0)), Some(Stop::Nodes));
}

#[test]
fn extreme_costs_are_exact_or_an_error() {
    let problem = |costs: [i64; 3]| {
        let mut builder = Builder::new();
        builder.primary(0..3);
        (0..3).for_each(|item| _ = builder.option((), [item]).cost(costs[item]));
        builder.build().unwrap()
    };
    let (least, most) = (i64::MIN, i64::MAX);
    for (costs, total) in [([most, most, least], Some(most - 1)), ([least, 0, 0], Some(least))]
        .into_iter()
        .chain([([most, 1, 0], None), ([least; 3], None)])
    {
        let problem = problem(costs);
        for engine in LISTERS {
            let solver = problem.solver().with(Settings::new().engine(engine));
            assert_eq!(solver.first().unwrap().unwrap().cost(), costs.map(i128::from).iter().sum());
            for solver in [solver.clone().minimise(), solver.maximise()] {
                match total {
                    Some(_) => assert_eq!(solver.solve(Goal::Count).unwrap().value(), total),
                    None => assert_says(solver.solve(Goal::Count), "overflows"),
                }
            }
        }
    }
}

#[test]
fn a_writer_that_fails_gives_its_error() {
    let problem = pairings(4);
    let full = Some(std::io::ErrorKind::WriteZero);
    assert_eq!(format::write_dlx(&problem, &mut [0; 3][..]).unwrap_err().io_error_kind(), full);
    assert_eq!(Cnf::new(&problem).unwrap().write(&mut [0; 99][..]).err().map(|e| e.kind()), full);
}

#[test]
fn squares_off_the_board_are_refused() {
    for (rows, columns) in [(0, 0), (0, 5), (HUGE, HUGE), (limits::BOARD_SIDE + 1, 1)] {
        assert!(Board::new(rows, columns).is_err());
    }
    assert!([0, HUGE].iter().all(|&vertices| Graph::from_edges(vertices, []).is_err()));
    assert!(Graph::from_edges(2, [(0, HUGE)]).is_err());
    let board = Board::square(4).unwrap();
    assert_eq!(
        (board.vertex(HUGE, HUGE), board.position(16), board.name(HUGE)),
        (None, None, None)
    );
    for graph in [board.into(), Graph::from_edges(2, [(0, 1)]).unwrap()] {
        assert_eq!((graph.degree(HUGE), graph.neighbours(HUGE).len()), (0, 0));
        assert!(!graph.is_adjacent(0, HUGE) && !graph.is_adjacent(HUGE, 0));
        assert!(Picture::pieces(&graph, &[HUGE]).is_err() && Picture::path(&graph, &[16]).is_err());
    }
    let (game, lost) = (Pursuit::new(board).unwrap(), Position::new(HUGE, 16, Side::White));
    assert!(
        game.outcome(lost).is_err() && game.best_move(lost).is_err() && game.line(lost).is_err()
    );
    assert!(lost.moves(board).is_err() && Pursuit::pairing_move(board, lost).is_none());
}

/// Whatever a question is given, it answers or refuses, and its answers agree with each other.
fn provoke<K: Kind>(question: Question<K>) {
    let vertices = question.graph().vertex_count();
    let sized = [0, 1, vertices, vertices + 1, HUGE].map(|size| question.clone().size(size));
    for question in sized.into_iter().chain([question.clone(), question.clone().within([])]) {
        let (count, first) = (question.count(), question.first());
        assert_eq!(count.as_ref().ok().map(|c| c.is_zero()), first.ok().map(|f| f.is_none()));
        if let Ok(count) = count {
            assert_eq!(count, question.solutions().unwrap().count() as u64);
            assert!(question.clone().up_to_symmetry().count().unwrap() <= count);
        }
        if let Ok(encoding) = question.encode() {
            assert_eq!(encoding.decode(&[HUGE]).is_ok(), encoding.decode(&[]).is_ok());
        }
    }
    assert!(question.clone().given([vertices]).count().is_err());
    assert!(question.forbid([HUGE]).first().is_err());
}

#[test]
fn questions_take_any_size_on_any_graph() {
    let tiny = [(1, 1), (1, 2), (2, 2)].map(|(rows, columns)| Board::new(rows, columns).unwrap());
    let odd = tiny.map(|board| board.with_piece(Piece::Knight).with_topology(Topology::Torus));
    let bare = [1, 3].map(|vertices| Graph::from_edges(vertices, []).unwrap());
    for graph in tiny.into_iter().chain(odd).map(Graph::from).chain(bare) {
        provoke(queens::Independence::new(&graph));
        provoke(queens::Domination::new(&graph).total().independent());
        provoke(queens::Colouring::new(&graph));
        provoke(queens::Irredundance::new(&graph));
        provoke(queens::Armies::new(&graph));
        for size in [0, 1, HUGE] {
            provoke(queens::Armies::new(&graph).black(size));
            provoke(queens::Unattacked::new(&graph, size));
            provoke(queens::Boundary::edge(&graph, size));
            provoke(queens::Boundary::inner(&graph, size));
            provoke(queens::Boundary::outer(&graph, size).maximise());
        }
    }
}
