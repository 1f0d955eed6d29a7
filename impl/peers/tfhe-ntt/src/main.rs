//! The driver for tfhe-ntt: jobs on stdin, records on stdout, timed as in impl/driver/pre/ntt.cpp.

mod plan;

use abebench_harness::{json, sample, seeded, serve, Answer, Batch, Peer, Rng, Value};
use aligned_vec::AVec;
use plan::Transform;
use std::time::Instant;
use tfhe_ntt::{prime32, prime64};

const CHAIN: u32 = 32;

fn backend() -> &'static str {
    #[cfg(target_arch = "x86_64")]
    {
        if cfg!(feature = "avx512") && is_x86_feature_detected!("avx512vl") {
            return "avx512";
        }
        if is_x86_feature_detected!("avx2") {
            return "avx2";
        }
    }
    "portable"
}

/// Integers above 2^53 arrive as decimal strings.
fn integer(value: &Value) -> Option<u64> {
    value.as_u64().or_else(|| value.as_str()?.parse().ok())
}

fn mul_mod(a: u64, b: u64, q: u64) -> u64 {
    (u128::from(a) * u128::from(b) % u128::from(q)) as u64
}

fn random<T: Transform>(n: usize, q: u64, rng: &mut Rng) -> AVec<T::Word> {
    AVec::from_iter(64, (0..n).map(|_| T::word(rng.u64(..q))))
}

/// Compares 16 coefficients of a product through the transform with the schoolbook sums.
fn product_is_right<T: Transform>(plan: &T, n: usize, q: u64, rng: &mut Rng) -> bool {
    let (a, b) = (random::<T>(n, q, rng), random::<T>(n, q, rng));
    let (mut product, mut factor) = (a.clone(), b.clone());
    plan.forward(&mut product);
    plan.forward(&mut factor);
    plan.multiply(&mut product, &factor);
    plan.inverse(&mut product);
    (0..16).map(|_| rng.usize(..n)).all(|i| {
        let terms = (0..n).map(|j| {
            let term = mul_mod(a[j].into(), b[(n + i - j) % n].into(), q);
            u128::from(if j <= i { term } else { q - term })
        });
        terms.sum::<u128>() % u128::from(q) == u128::from(product[i].into())
    })
}

/// Times chains of forward transforms and the inverse chains that undo them. The crate's inverse
/// leaves out the division by n, so the check expects that factor.
fn time<T: Transform>(plan: &T, n: usize, q: u64, budget: f64, rng: &mut Rng) -> Option<Value> {
    let factor = (0..CHAIN).fold(1, |power, _| mul_mod(power, n as u64, q));
    let [forward, inverse] = sample(budget, || {
        let input = random::<T>(n, q, rng);
        let mut data = input.clone();
        let start = Instant::now();
        (0..CHAIN).for_each(|_| plan.forward(&mut data));
        let middle = Instant::now();
        (0..CHAIN).for_each(|_| plan.inverse(&mut data));
        let ns = [middle - start, middle.elapsed()].map(|spent| spent.as_nanos() as f64);
        let expected = input.iter().map(|&x| mul_mod(x.into(), factor, q));
        expected.eq(data.iter().map(|&x| x.into())).then_some(Batch { ns, operations: CHAIN })
    })?;
    Some(json!({"forward": forward, "inverse": inverse}))
}

fn measure_with<T: Transform>(job: &Value, n: usize, q: u64) -> Option<Value> {
    let start = Instant::now();
    let plan = T::new(n, q)?;
    let precomputed = json!({"ns": start.elapsed().as_nanos() as u64});
    let mut rng = seeded(job);

    if !product_is_right(&plan, n, q, &mut rng) {
        return Some(json!({"status": "failed", "reason": "a product is wrong",
                           "checks": {"product": {"passed": false}}}));
    }
    let budget = job["budget_s"].as_f64().unwrap_or(1.0);
    let ops = time(&plan, n, q, budget, &mut rng);
    let checks = json!({"product": {"passed": true}, "timed_outputs": {"passed": ops.is_some()}});
    Some(match ops {
        Some(ops) => json!({"status": "ok", "checks": checks, "ops": ops,
                            "precomputed": precomputed}),
        None => json!({"status": "failed", "reason": "a timed output is wrong", "checks": checks}),
    })
}

fn measure(job: &Value) -> Result<Answer, String> {
    if job["task"] != "measure" {
        return Err("this driver only measures".into());
    }
    let unsupported = "tfhe-ntt needs a prime q below 2^64, and n of 32 or more below 2^32";
    let n = integer(&job["params"]["n"]).ok_or(unsupported)? as usize;
    let q = integer(&job["params"]["q"]).ok_or(unsupported)?;
    let record = match u32::try_from(q) {
        Ok(_) => measure_with::<prime32::Plan>(job, n, q),
        Err(_) => measure_with::<prime64::Plan>(job, n, q),
    };
    Ok(Answer::Record(record.ok_or(unsupported)?))
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    serve(
        Peer { name: "tfhe-ntt", library: "tfhe-ntt 0.7.1", schemes: &["ntt"], backend: backend() },
        measure,
    )
}
