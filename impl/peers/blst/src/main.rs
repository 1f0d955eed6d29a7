//! The driver for blst: the pairing and its groups, timed as in impl/driver/pairing/.

use abebench_harness::{seeded, serve, Answer, Peer, Report, Rng, Value};
use abebench_harness::{INPUTS, PAIRING_OPERATIONS};
use blst::*;
use std::array::from_fn;
use std::ptr::null;

const TAG: &[u8] = b"abebench pairing";
const SCALAR_BITS: usize = 255;

/// Calls one of blst's functions, which write their result to the first argument.
macro_rules! made {
    ($function:ident($($argument:expr),*)) => {{
        let mut result = Default::default();
        // SAFETY: each argument is a live value of the type and length that blst declares.
        unsafe { $function(&mut result, $($argument),*) };
        result
    }};
}

fn scalar(rng: &mut Rng) -> blst_scalar {
    let bytes: [u8; 64] = from_fn(|_| rng.u8(..));
    made!(blst_scalar_from_le_bytes(bytes.as_ptr(), bytes.len()))
}

fn product(a: &blst_scalar, b: &blst_scalar) -> blst_scalar {
    made!(blst_sk_mul_n_check(a, b))
}

fn g1_mul(p: &blst_p1, k: &blst_scalar) -> blst_p1 {
    made!(blst_p1_mult(p, k.b.as_ptr(), SCALAR_BITS))
}

fn g2_mul(q: &blst_p2, k: &blst_scalar) -> blst_p2 {
    made!(blst_p2_mult(q, k.b.as_ptr(), SCALAR_BITS))
}

fn hashed(i: usize) -> blst_p1 {
    let text = i.to_string();
    made!(blst_hash_to_g1(text.as_ptr(), text.len(), TAG.as_ptr(), TAG.len(), null(), 0))
}

fn is_member(p: blst_p1) -> bool {
    // SAFETY: the point is a live value.
    unsafe { blst_p1_on_curve(&p) && blst_p1_in_g1(&p) }
}

fn measure(job: &Value) -> Answer {
    let (mut report, mut rng) = (Report::new(job, PAIRING_OPERATIONS), seeded(job));
    // SAFETY: these point to constants.
    let (g1, g2) = unsafe { (*blst_p1_generator(), *blst_p2_generator()) };
    let [a, b, k]: [[blst_scalar; INPUTS]; 3] = from_fn(|_| from_fn(|_| scalar(&mut rng)));
    let (p, q) = (a.each_ref().map(|a| g1_mul(&g1, a)), b.each_ref().map(|b| g2_mul(&g2, b)));
    let flat_p: [blst_p1_affine; INPUTS] = p.map(|p| made!(blst_p1_to_affine(&p)));
    let flat_q: [blst_p2_affine; INPUTS] = q.map(|q| made!(blst_p2_to_affine(&q)));
    // There is no power in GT, so e(aP, bQ) is held against e(abP, Q).
    let e: [blst_fp12; INPUTS] = from_fn(|i| {
        let both = g1_mul(&g1, &product(&a[i], &b[i]));
        blst_fp12::miller_loop(&made!(blst_p2_to_affine(&g2)), &made!(blst_p1_to_affine(&both)))
            .final_exp()
    });
    let miller = |i: usize| blst_fp12::miller_loop(&flat_q[i], &flat_p[i]);
    let loops: [blst_fp12; INPUTS] = from_fn(miller);
    report.check("non_degenerate", e[0] != blst_fp12::default());
    report.check("bilinear", loops[0].final_exp() == e[0]);

    report.time("pairing", |i| miller(i).final_exp(), |i, out| out == e[i]);
    report.time("miller_loop", miller, |i, out| out.final_exp() == e[i]);
    report.time("final_exp", |i| loops[i].final_exp(), |i, out| out == e[i]);
    report.time(
        "pairing_product8",
        |i| blst_fp12::miller_loop_n(&flat_q[i / 2..][..8], &flat_p[i / 2..][..8]).final_exp(),
        |i, out| Some(out) == e[i / 2..][..8].iter().copied().reduce(|all, e| all * e),
    );
    report.time(
        "g1_mul",
        |i| g1_mul(&p[i], &k[i]),
        |i, out| out == g1_mul(&g1, &product(&a[i], &k[i])),
    );
    report.time(
        "g2_mul",
        |i| g2_mul(&q[i], &k[i]),
        |i, out| out == g2_mul(&g2, &product(&b[i], &k[i])),
    );
    // Its only hash is that of RFC 9380, so it stands beside both of ours.
    for op in ["hash_to_g1", "hash_to_curve"] {
        report.time(op, hashed, |_, out| is_member(out));
    }
    report.finish()
}

fn handle(job: &Value) -> Result<Answer, String> {
    if job["task"] != "measure" || job["params"]["curve"] != "bls12-381" {
        return Err("blst measures on curve=bls12-381 only".into());
    }
    Ok(measure(job))
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (library, backend) = ("blst 0.3.17", "assembly");
    serve(Peer { name: "blst", library, schemes: &["pairing"], backend }, handle)
}
