//! A list of OR gates over one array of planes.
//!
//! Neighbours with the same number of inputs form a run, whose loop is unrolled and has no jump that
//! the processor could guess wrong.

use crate::engine::simd::{Bitwise, Plane};

/// Gates with up to this many inputs have a loop of their own. Others are padded to rows of four.
pub(super) const UNROLLED: usize = 8;

#[derive(Default)]
pub(super) struct Gates {
    /// The inputs of each gate in a run, and the number of its gates.
    runs: Vec<(usize, usize)>,
    /// Places in the array of planes.
    inputs: Vec<u32>,
}

impl Gates {
    pub fn clear(&mut self) {
        self.runs.clear();
        self.inputs.clear();
    }

    /// The inputs of all gates together.
    pub fn inputs(&self) -> usize {
        self.inputs.len()
    }

    pub fn push(&mut self, inputs: &[u32]) {
        let mut width = inputs.len();
        self.inputs.extend(inputs);
        if width > UNROLLED {
            width = width.next_multiple_of(4);
            self.inputs.extend(&inputs[..width - inputs.len()]);
        }
        match self.runs.last_mut() {
            Some((last, gates)) if *last == width => *gates += 1,
            _ => self.runs.push((width, 1)),
        }
    }

    /// Gives `put` the value of each gate in turn, with its place in two arrays.
    #[inline(always)]
    pub fn evaluate<X: Bitwise>(
        &self,
        simd: X,
        planes: &[Plane],
        (mut outputs, mut marks): (&mut [Plane], &mut [u8]),
        put: impl Output,
    ) {
        let mut inputs = &self.inputs[..];
        for &(width, gates) in &self.runs {
            let (outputs_here, marks_here);
            (outputs_here, outputs) = outputs.split_at_mut(gates);
            (marks_here, marks) = marks.split_at_mut(gates);
            let inputs_here;
            (inputs_here, inputs) = inputs.split_at(width * gates);
            let places = outputs_here.iter_mut().zip(marks_here);
            macro_rules! by_width {
                ($($width:literal)*) => {
                    match width {
                        $($width => for ((output, mark), row) in places.zip(inputs_here.as_chunks().0) {
                            put.put(simd, any::<$width>(simd, planes, row), output, mark);
                        })*
                        _ => for (gate, (output, mark)) in places.enumerate() {
                            let mut value = Plane::EMPTY;
                            for four in inputs_here[gate * width..][..width].as_chunks().0 {
                                value = simd.or(value, any::<4>(simd, planes, four));
                            }
                            put.put(simd, value, output, mark);
                        }
                    }
                };
            }
            by_width!(1 2 3 4 5 6 7 8);
        }
    }
}

/// What is done with the value of each gate.
pub(super) trait Output: Copy {
    fn put(self, simd: impl Bitwise, value: Plane, output: &mut Plane, mark: &mut u8);
}

#[inline(always)]
fn any<const N: usize>(simd: impl Bitwise, planes: &[Plane], inputs: &[u32; N]) -> Plane {
    let mut value = Plane::EMPTY;
    for &input in inputs {
        value = simd.or(value, planes[input as usize]);
    }
    value
}
