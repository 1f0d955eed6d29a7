//! The driver for mcl: the pairing and its groups, and FABEO, timed as in impl/driver/pairing/.

mod calls;
mod fabeo;

use abebench_harness::PAIRING_OPERATIONS;
use abebench_harness::{json, seeded, serve, Answer, Peer, Report, Value, INPUTS};
use calls::{hash_to_curve, made, pair, pair_all, scalar};
use mcl_rust::{CurveType, Fr, G1, G2, GT};

const SUM_TERMS: usize = 128;

fn hashed(i: usize) -> G1 {
    made(|p: &mut G1| assert!(p.set_hash_of(i.to_string().as_bytes())))
}

fn measure(job: &Value) -> Answer {
    let (mut report, mut rng) = (Report::new(job, PAIRING_OPERATIONS), seeded(job));
    let (g1, g2) = (hashed(INPUTS), made(|q: &mut G2| assert!(q.set_hash_of(b"Q"))));
    let gt = pair(&g1, &g2);
    let of_g1 = |k: &Fr| made(|p| G1::normalize(p, &made(|p| G1::mul(p, &g1, k))));
    let of_g2 = |k: &Fr| made(|q| G2::normalize(q, &made(|q| G2::mul(q, &g2, k))));
    let of_gt = |k: &Fr| made(|e| GT::pow(e, &gt, k));
    let [a, b, k]: [[Fr; INPUTS]; 3] =
        std::array::from_fn(|_| std::array::from_fn(|_| scalar(&mut rng)));
    let (p, q) = (a.each_ref().map(of_g1), b.each_ref().map(of_g2));
    let e: [GT; INPUTS] = std::array::from_fn(|i| of_gt(&(&a[i] * &b[i])));
    report.check("non_degenerate", !gt.is_one());
    report.check("bilinear", pair(&p[0], &q[0]) == e[0]);

    let miller = |i: usize| made(|f| mcl_rust::miller_loop(f, &p[i], &q[i]));
    let finish = |f: &GT| made(|e| mcl_rust::final_exp(e, f));
    let loops: [GT; INPUTS] = std::array::from_fn(miller);
    report.time("pairing", |i| pair(&p[i], &q[i]), |i, out| out == e[i]);
    report.time("miller_loop", miller, |i, out| finish(&out) == e[i]);
    report.time("final_exp", |i| finish(&loops[i]), |i, out| out == e[i]);
    report.time(
        "g1_mul",
        |i| made(|r| G1::mul(r, &p[i], &k[i])),
        |i, out| out == of_g1(&(&a[i] * &k[i])),
    );
    report.time(
        "g2_mul",
        |i| made(|r| G2::mul(r, &q[i], &k[i])),
        |i, out| out == of_g2(&(&b[i] * &k[i])),
    );
    report.time(
        "gt_exp",
        |i| made(|r| GT::pow(r, &e[i], &k[i])),
        |i, out| out == of_gt(&(&(&a[i] * &b[i]) * &k[i])),
    );
    report.time(
        "pairing_product8",
        |i| pair_all(&p[i / 2..][..8], &q[i / 2..][..8]),
        |i, out| out == e[i / 2 + 1..][..7].iter().fold(e[i / 2].clone(), |all, e| &all * e),
    );
    let logs: Vec<Fr> = (0..SUM_TERMS).map(|_| scalar(&mut rng)).collect();
    let points: Vec<G1> = logs.iter().map(of_g1).collect();
    let weights: [Vec<Fr>; INPUTS] =
        std::array::from_fn(|_| logs.iter().map(|_| scalar(&mut rng)).collect());
    let total = |k: &[Fr]| k.iter().zip(&logs).fold(Fr::zero(), |sum, (k, log)| &sum + &(k * log));
    report.time(
        "g1_sum128",
        |i| made(|r| G1::mul_vec(r, &points, &weights[i])),
        |i, out| out == of_g1(&total(&weights[i])),
    );
    report.time("hash_to_g1", hashed, |_, out| out.is_valid());
    if job["params"]["curve"] == "bls12-381" {
        report.time("hash_to_curve", |i| hash_to_curve(&i.to_string()), |_, out| out.is_valid());
    }
    report.finish()
}

/// The coordinates in mcl's own notation for an affine point.
fn affine(point: &Value) -> String {
    format!("1 {}", point.to_string().replace(['[', ']', '"'], "").replace(',', " "))
}

/// The pairing of each given P and Q.
fn vectors(job: &Value) -> Option<Answer> {
    let mut lines = vec![json!({"params": job["params"]})];
    for trial in job["given"].as_array()? {
        let (p, q) =
            (G1::from_str(&affine(&trial["P"]), 10)?, G2::from_str(&affine(&trial["Q"]), 10)?);
        lines.push(json!({"e": pair(&p, &q).get_str(10).split(' ').collect::<Vec<_>>()}));
    }
    Some(Answer::Lines(lines))
}

fn handle(job: &Value) -> Result<Answer, String> {
    let is_bls = job["params"]["curve"] == "bls12-381";
    if !mcl_rust::init(if is_bls { CurveType::BLS12_381 } else { CurveType::BN254 }) {
        return Err("mcl could not set up the curve".into());
    }
    if job["scheme"] == "fabeo" {
        return fabeo::measure(job);
    }
    if job["task"] == "vectors" {
        return Ok(vectors(job).ok_or("mcl was given no points, or refuses one")?);
    }
    Ok(measure(job))
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let backend = if cfg!(target_arch = "x86_64") { "x86-64 assembly" } else { "LLVM" };
    let schemes = &["pairing", "fabeo"];
    serve(Peer { name: "mcl", library: "mcl_rust 1.2.0", schemes, backend }, handle)
}
