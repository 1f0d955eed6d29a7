//! Takes samples as impl/driver/timing/report.cpp does, with the probes of impl/abebench/core/probe.cpp.

use rustix::time::{clock_gettime, ClockId};
use serde_json::{json, Value};
use std::arch::asm;
use std::time::Instant;

const SAMPLES: usize = 15;

/// What a batch took for each of the N operations that it times, and how often it ran each.
pub struct Batch<const N: usize> {
    pub ns: [f64; N],
    pub operations: u32,
}

/// Returns `value`, but makes the compiler compute it into a register and forget what it is.
#[inline(always)]
fn kept(mut value: usize) -> usize {
    // SAFETY: the assembly is only a comment.
    unsafe { asm!("/* {0} */", inout(reg) value, options(nomem, nostack, preserves_flags)) };
    value
}

#[inline(never)]
fn add_side_by_side() {
    let (mut sums, addend) = ([0_usize; 8], kept(1));
    for _ in 0..1024 {
        for _ in 0..4 {
            sums = sums.map(|sum| kept(sum.wrapping_add(addend)));
        }
    }
}

#[inline(never)]
fn square_in_turn() {
    (0..2048).fold(3_usize, |x, _| kept(x.wrapping_mul(x)));
}

/// The times of the probe and of the chain, each the faster of two.
fn look_at_core() -> [f64; 2] {
    [add_side_by_side, square_in_turn].map(|run| {
        let time = || {
            let start = Instant::now();
            run();
            start.elapsed().as_nanos().max(1)
        };
        time().min(time()) as f64
    })
}

fn processor_s() -> f64 {
    let time = clock_gettime(ClockId::ThreadCPUTime);
    time.tv_sec as f64 + time.tv_nsec as f64 / 1e9
}

/// Spends about `budget_s` on a warm-up and up to 15 samples, and gives each operation's entry for
/// `ops`. `batch` gives None for a wrong output, and then so does this.
pub fn sample<const N: usize>(
    budget_s: f64,
    mut batch: impl FnMut() -> Option<Batch<N>>,
) -> Option<[Value; N]> {
    let (whole, slice_s) = (Instant::now(), budget_s / (SAMPLES + 1) as f64);
    let (mut samples, mut probes, mut chains, mut away) = (vec![], vec![], vec![], vec![]);
    let (mut pace_s, mut all_s, mut all_operations) = (None, 0.0, 0.0);
    while samples.len() < 2
        || (samples.len() <= SAMPLES && whole.elapsed().as_secs_f64() < budget_s)
    {
        let before = look_at_core();
        let (processor, slice) = (processor_s(), Instant::now());
        let (mut spent, mut operations) = ([0.0; N], 0.0);
        // The number of operations follows from earlier samples, not from this one's own time.
        while operations == 0.0
            || pace_s.map_or(slice.elapsed().as_secs_f64(), |pace| pace * operations) < slice_s
        {
            let done = batch()?;
            spent = std::array::from_fn(|i| spent[i] + done.ns[i]);
            operations += f64::from(done.operations);
        }
        let wall_s = slice.elapsed().as_secs_f64().max(1e-9);
        away.push((1.0 - (processor_s() - processor) / wall_s).clamp(0.0, 1.0));
        let after = look_at_core();
        probes.push(before[0].max(after[0]));
        chains.push(before[1].max(after[1]));
        samples.push(spent.map(|ns| ns / operations));
        (all_s, all_operations) = (all_s + wall_s, all_operations + operations);
        pace_s = Some(all_s / all_operations);
    }
    Some(std::array::from_fn(|i| {
        let times: Vec<f64> = samples[1..].iter().map(|sample| sample[i]).collect();
        json!({"samples_ns": times, "probes_ns": probes[1..], "chains_ns": chains[1..],
               "away": away[1..]})
    }))
}
