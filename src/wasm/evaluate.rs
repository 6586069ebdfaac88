//! `Experiment`, and the gallery's calls that make one.

use super::assets;
use super::convert::{JsResult, options, to_js, to_value};
use super::gallery::Gallery;
use crate::{EvaluationOptions, JobResult, Report};
use tsify::Ts;
use wasm_bindgen::prelude::*;

/// An evaluation, planned. Its jobs can run in any order, in any worker that planned the same.
#[wasm_bindgen]
pub struct Experiment(crate::Experiment, Vec<JobResult>);

#[wasm_bindgen]
impl Gallery {
    /// Plans a cross-validation.
    pub async fn experiment(&self, how: Option<Ts<EvaluationOptions>>) -> JsResult<Experiment> {
        let (gallery, background) = (self.get(), assets::background(true).await?);
        Ok(Experiment(crate::Experiment::cross_validation(&gallery, &options(how)?, &background)?, Vec::new()))
    }

    /// Plans to train on this gallery and test on another, in which names that this one lacks are strangers.
    #[wasm_bindgen(js_name = experimentOn)]
    pub async fn experiment_on(&self, test: &Gallery, how: Option<Ts<EvaluationOptions>>) -> JsResult<Experiment> {
        let (gallery, background) = (self.get(), assets::background(true).await?);
        Ok(Experiment(crate::Experiment::own_split(&gallery, &test.get(), &options(how)?, &background)?, Vec::new()))
    }

    /// Plans a cross-validation, runs all of it here, and reports.
    pub async fn evaluate(&self, how: Option<Ts<EvaluationOptions>>) -> JsResult<Ts<Report>> {
        self.experiment(how).await?.run_all()
    }
}

#[wasm_bindgen]
impl Experiment {
    /// How many jobs there are.
    pub fn jobs(&self) -> usize {
        self.0.jobs()
    }

    /// The splits, with photos numbered as in the gallery.
    #[wasm_bindgen(unchecked_return_type = "Split[]")]
    pub fn splits(&self) -> JsValue {
        to_value(&self.0.splits())
    }

    /// Runs one job, and returns its result as plain bytes.
    pub fn run(&self, job: usize) -> JsResult<Vec<u8>> {
        Ok(self.0.run(job)?.to_bytes())
    }

    /// Takes a job's result, from wherever it ran.
    pub fn collect(&mut self, result: &[u8]) -> JsResult<()> {
        self.1.push(JobResult::from_bytes(result)?);
        Ok(())
    }

    /// Sums up the results collected so far.
    pub fn report(&self) -> JsResult<Ts<Report>> {
        Ok(to_js(&self.0.report(&self.1)?))
    }

    /// Runs every job here, and reports.
    #[wasm_bindgen(js_name = runAll)]
    pub fn run_all(&self) -> JsResult<Ts<Report>> {
        Ok(to_js(&self.0.run_all()?))
    }
}
