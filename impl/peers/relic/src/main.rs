//! The driver for RELIC on BLS12-381: its primitives, and Waters' CP-ABE on them.

mod groups;
mod waters;

use abebench_harness::{serve, Answer, Peer, Report, Value, INPUTS};
use abebench_harness::{ABE_OPERATIONS, PAIRING_OPERATIONS};
use groups::{pair, pair_all, Comb, Gt, Scalar, G1, G2};
use std::array::from_fn;

fn measure_pairing(job: &Value) -> Answer {
    let mut report = Report::new(job, PAIRING_OPERATIONS);
    let (g1, gt) = (G1::generator(), pair(&G1::generator(), &G2::generator()));
    let comb = Comb::new(&g1);
    let [a, b, k]: [[Scalar; INPUTS]; 3] = from_fn(|_| from_fn(|_| Scalar::random()));
    let (p, q) = (a.map(|a| comb.times(&a)), b.map(|b| G2::of(&b)));
    let e: [Gt; INPUTS] = from_fn(|i| gt.times(&a[i].times(&b[i])));
    report.check("non_degenerate", !gt.is_identity());
    report.check("bilinear", pair(&p[0], &q[0]) == e[0]);

    report.time("pairing", |i| pair(&p[i], &q[i]), |i, out| out == e[i]);
    report.time(
        "pairing_product8",
        |i| pair_all(&p[i / 2..][..8], &q[i / 2..][..8]),
        |i, out| e[i / 2..][..8].iter().fold(out, |rest, e| rest.minus(e)).is_identity(),
    );
    report.time("g1_mul", |i| p[i].times(&k[i]), |i, out| out == comb.times(&a[i].times(&k[i])));
    report.time("g2_mul", |i| q[i].times(&k[i]), |i, out| out == G2::of(&b[i].times(&k[i])));
    report.time(
        "gt_exp",
        |i| e[i].times(&k[i]),
        |i, out| out == gt.times(&a[i].times(&b[i]).times(&k[i])),
    );
    report.time("g1_mul_comb", |i| comb.times(&a[i]), |i, out| out == g1.times(&a[i]));
    report.time("g2_mul_comb", |i| G2::of(&b[i]), |i, out| out == G2::generator().times(&b[i]));
    report.time("hash_to_g1", |i| G1::hash(&i.to_string()), |_, out| out.is_valid());
    report.finish()
}

fn measure_waters(job: &Value, attributes: usize) -> Answer {
    use waters::{decrypt, encrypt, keygen, setup};
    let mut report = Report::new(job, ABE_OPERATIONS);
    let authority = setup(attributes);
    let a_p = Comb::new(&authority.a_p);
    let key = keygen(&authority, &a_p);
    let m = [(); 2].map(|()| Gt::generator().times(&Scalar::random()));
    let c = m.map(|m| encrypt(&authority, &a_p, &m));
    let mut pooled = keygen(&authority, &a_p);
    pooled.parts[0] = key.parts[0];
    report.check("round_trip", decrypt(&key, &c[0]) == m[0]);
    report.check("pooled_keys", decrypt(&pooled, &c[0]) != m[0]);

    report.time(
        "setup",
        |_| setup(attributes),
        |_, out| pair(&out.master, &G2::generator()) == out.y,
    );
    report.time(
        "keygen",
        |_| keygen(&authority, &a_p),
        |i, out| decrypt(&out, &c[i % 2]) == m[i % 2],
    );
    report.time(
        "encrypt",
        |i| encrypt(&authority, &a_p, &m[i % 2]),
        |i, out| decrypt(&key, &out) == m[i % 2],
    );
    report.time("decrypt", |i| decrypt(&key, &c[i % 2]), |i, out| out == m[i % 2]);
    report.finish()
}

fn handle(job: &Value) -> Result<Answer, String> {
    let params = &job["params"];
    if job["task"] != "measure" || params["curve"] != "bls12-381" {
        return Err("RELIC is built for measuring on curve=bls12-381 only".into());
    }
    if job["scheme"] == "pairing" {
        return Ok(measure_pairing(job));
    }
    match params["attributes"].as_u64() {
        Some(count @ 1..) if params["policy"].is_null() && params["key"].is_null() => {
            Ok(measure_waters(job, count as usize))
        }
        _ => Err("the Waters on RELIC takes only attributes=N, which is an AND".into()),
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let backend = if cfg!(target_arch = "x86_64") { "x86-64 assembly" } else { "GMP" };
    let (library, schemes) = ("RELIC 0.6.0, from librelic-sys 0.1.3", &["pairing", "waters"]);
    serve(Peer { name: "relic", library, schemes, backend }, handle)
}
