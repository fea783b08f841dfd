//! The native part of the Python package. It speaks in numbers, and `quadrille/` in the user's terms.

mod call;
mod diagram;
mod problem;
mod queens;
mod stream;
mod tiling;

use pyo3::prelude::*;

#[pymodule]
fn _native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("Stopped", module.py().get_type::<call::Stopped>())?;
    module.add_class::<diagram::Diagram>()?;
    module.add_class::<problem::Problem>()?;
    module.add_class::<queens::Placement>()?;
    module.add_class::<queens::Question>()?;
    module.add_class::<stream::Stream>()?;
    module.add_class::<tiling::Packing>()?;
    module.add_class::<tiling::Tiling>()?;
    module.add_function(wrap_pyfunction!(problem::read_dlx, module)?)
}
