//! Partition refinement, as in McKay's nauty and its sparse successors.
//!
//! The vertices lie in a row of *cells*. Refining splits the cells until any two vertices of one have
//! equally many neighbours in each. Nothing here depends on how the vertices are numbered, so an
//! automorphism takes the partition that follows from some choices to that of their images, cell by
//! cell, and both leave the same *trace*.

use std::collections::VecDeque;

use super::graph::Graph;
use crate::sort;
use crate::work::WorkBudget;

/// The work of following an edge, and of a step of a split.
const EDGE_WORK: usize = 8;
const SPLIT_WORK: usize = 24;

#[derive(Clone)]
pub(super) struct Partition<'g> {
    graph: &'g Graph,
    /// The vertices, cell by cell. A cell is named by the place at which it starts.
    pub row: Vec<u32>,
    vertices: Vec<Vertex>,
    cells: Vec<Cell>,
    /// The cells that have been split off, in order. Each lay at the end of the one before it.
    splits: Vec<u32>,
    /// The cells by which the others are still to be split.
    queue: VecDeque<u32>,
    // Scratch space: the cell in hand, and the cells of its neighbours.
    splitter: Vec<u32>,
    touched: Vec<u32>,
}

#[derive(Clone, Copy, Default)]
struct Vertex {
    place: u32,
    cell: u32,
    /// Its neighbours in the cell in hand.
    count: u32,
}

#[derive(Clone, Copy, Default)]
struct Cell {
    size: u32,
    /// How many of its vertices have a count. They lie at its end.
    hit: u32,
    is_queued: bool,
}

impl<'g> Partition<'g> {
    /// The partition by classes and by the marks of the first vertices, not yet refined.
    pub fn new(graph: &'g Graph, marks: &[u32]) -> Partition<'g> {
        let mark = |vertex: u32| marks.get(vertex as usize).copied().unwrap_or(0);
        let class = |&vertex: &u32| (graph.classes[vertex as usize], mark(vertex));
        let n = graph.vertices();
        let mut row: Vec<u32> = (0..n as u32).collect();
        sort::by_key(&mut row, class);
        let mut vertices = vec![Vertex::default(); n];
        let mut cells = vec![Cell::default(); n];
        let mut queue = VecDeque::new();
        let mut cell = 0;
        for run in row.chunk_by(|a, b| class(a) == class(b)) {
            for (place, &vertex) in (cell..).zip(run) {
                vertices[vertex as usize] = Vertex { place, cell, count: 0 };
            }
            cells[cell as usize] = Cell { size: run.len() as u32, hit: 0, is_queued: true };
            queue.push_back(cell);
            cell += run.len() as u32;
        }
        Partition {
            graph,
            row,
            vertices,
            cells,
            queue,
            splits: Vec::new(),
            splitter: Vec::new(),
            touched: Vec::new(),
        }
    }

    /// The vertices of the cell that holds this place.
    pub fn cell(&self, place: u32) -> &[u32] {
        let cell = self.cell_of(self.row[place as usize]) as usize;
        &self.row[cell..][..self.cells[cell].size as usize]
    }

    pub fn cell_of(&self, vertex: u32) -> u32 {
        self.vertices[vertex as usize].cell
    }

    /// The first smallest cell of several items or colours. If there is none, no two options share a
    /// cell either, since they would be twins.
    pub fn target(&self) -> Option<u32> {
        let size = |cell: usize| self.cells[cell].size as usize;
        let next = |&cell: &usize| self.cells.get(cell).map(|_| cell + size(cell));
        let cells = std::iter::successors(Some(self.graph.options()), next);
        let cells = cells.filter(|&cell| cell < self.row.len() && size(cell) > 1);
        cells.min_by_key(|&cell| size(cell)).map(|cell| cell as u32)
    }

    /// A point to which the partition can [go back](Self::undo_to).
    pub fn mark(&self) -> usize {
        self.splits.len()
    }

    pub fn undo_to(&mut self, mark: usize) {
        for cell in self.queue.drain(..) {
            self.cells[cell as usize].is_queued = false;
        }
        for cell in self.splits.drain(mark..).rev() {
            let cell = cell as usize;
            let size = self.cells[cell].size;
            let before = self.vertices[self.row[cell - 1] as usize].cell;
            let members = &self.row[cell..][..size as usize];
            for &vertex in members {
                self.vertices[vertex as usize].cell = before;
            }
            self.cells[before as usize].size += size;
        }
    }

    /// Gives a vertex a cell of its own.
    pub fn single_out(&mut self, vertex: u32) {
        let cell = self.cell_of(vertex);
        let last = cell + self.cells[cell as usize].size - 1;
        if last > cell {
            self.put(vertex, last);
            self.split_off(cell, last);
            self.enqueue(last);
        }
    }

    /// Refines, and shows each step of the trace to `agrees`. If that says no, so does the result,
    /// and the partition is only fit to be undone.
    pub fn refine(
        &mut self,
        mut agrees: impl FnMut(u64) -> bool,
        budget: &mut WorkBudget,
    ) -> Option<bool> {
        while let Some(cell) = self.queue.pop_front() {
            self.cells[cell as usize].is_queued = false;
            let mut work = SPLIT_WORK + EDGE_WORK * self.count(cell);
            let mut trace = u64::from(cell);
            self.touched.sort_unstable();
            for index in 0..self.touched.len() {
                let cell = self.touched[index];
                work += SPLIT_WORK + EDGE_WORK * self.cells[cell as usize].hit as usize;
                self.split(cell, &mut trace);
            }
            self.touched.clear();
            budget.spend(work)?;
            if !agrees(trace) {
                return Some(false);
            }
        }
        Some(true)
    }

    /// Counts each vertex's neighbours in a cell, and gives the number of edges that it followed.
    fn count(&mut self, cell: u32) -> usize {
        let graph = self.graph;
        let mut splitter = std::mem::take(&mut self.splitter);
        let mut edges = 0;
        splitter.clear();
        splitter.extend(self.cell(cell));
        for neighbours in splitter.iter().map(|&vertex| graph.neighbours(vertex)) {
            edges += neighbours.len();
            for &other in neighbours {
                let Vertex { cell, count, .. } = self.vertices[other as usize];
                if count == 0 {
                    let Cell { size, hit, .. } = self.cells[cell as usize];
                    if size == 1 {
                        continue;
                    } else if hit == 0 {
                        self.touched.push(cell);
                    }
                    self.cells[cell as usize].hit += 1;
                    self.put(other, cell + size - hit - 1);
                }
                self.vertices[other as usize].count += 1;
            }
        }
        self.splitter = splitter;
        edges
    }

    /// Splits a cell by the counts, and clears them.
    fn split(&mut self, cell: u32, trace: &mut u64) {
        let Cell { size, hit, is_queued } = self.cells[cell as usize];
        let Partition { row, vertices, .. } = &mut *self;
        let first = cell + size - hit;
        let mut end = cell + size;
        let counted = &mut row[first as usize..end as usize];
        counted.sort_unstable_by_key(|&vertex| vertices[vertex as usize].count);
        for (place, vertex) in (first..).zip(counted) {
            vertices[*vertex as usize].place = place;
        }
        self.cells[cell as usize].hit = 0;

        let mark = self.mark();
        while end > first {
            let count = self.vertices[self.row[end as usize - 1] as usize].count;
            while end > first && self.vertices[self.row[end as usize - 1] as usize].count == count {
                end -= 1;
                self.vertices[self.row[end as usize] as usize].count = 0;
            }
            let step = u64::from(end) << 32 | u64::from(count);
            *trace = (trace.rotate_left(23) ^ step).wrapping_mul(0x9e37_79b9_7f4a_7c15);
            if end > cell {
                self.split_off(cell, end);
            }
        }
        // Hopcroft's rule: what the largest part would tell follows from the others and the whole.
        let parts = self.splits[mark..].iter().copied().chain([cell]);
        let largest =
            parts.max_by_key(|&part| self.cells[part as usize].size).filter(|_| !is_queued);
        for index in mark..=self.mark() {
            let part = self.splits.get(index).copied().unwrap_or(cell);
            if Some(part) != largest {
                self.enqueue(part);
            }
        }
    }

    /// Makes the end of a cell, from this place on, a cell of its own.
    fn split_off(&mut self, cell: u32, place: u32) {
        let size = cell + self.cells[cell as usize].size - place;
        self.cells[cell as usize].size -= size;
        self.cells[place as usize] = Cell { size, hit: 0, is_queued: false };
        let members = &self.row[place as usize..][..size as usize];
        for &vertex in members {
            self.vertices[vertex as usize].cell = place;
        }
        self.splits.push(place);
    }

    fn enqueue(&mut self, cell: u32) {
        let Cell { size, is_queued, .. } = &mut self.cells[cell as usize];
        match (std::mem::replace(is_queued, true), size) {
            (true, _) => {}
            (false, 1) => self.queue.push_front(cell),
            (false, _) => self.queue.push_back(cell),
        }
    }

    #[inline]
    fn put(&mut self, vertex: u32, place: u32) {
        let old = self.vertices[vertex as usize].place;
        let other = self.row[place as usize];
        self.row.swap(old as usize, place as usize);
        self.vertices[other as usize].place = old;
        self.vertices[vertex as usize].place = place;
    }
}
