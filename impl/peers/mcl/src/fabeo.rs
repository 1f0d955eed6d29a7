//! FABEO under an AND of distinct attributes, in mcl's batch calls. It does the work of
//! impl/abebench/schemes/fabeo.cpp, but mcl's interface has no tables for fixed bases.

use crate::calls::{hash_to_curve, made, multiply_each, normalised, pair, pair_all, scalar};
use abebench_harness::{seeded, Answer, Report, Rng, Value, ABE_OPERATIONS};
use mcl_rust::{Fr, G1, G2, GT};

struct Authority {
    q: G2,
    b: G1,
    t: GT,
    alpha_p: G1,
}

struct Key {
    r: G2,
    /// A part for each attribute, and then the one that holds the master secret.
    parts: Vec<G1>,
}

struct Ciphertext {
    masked: GT,
    e: [G2; 2],
    rows: Vec<G1>,
}

fn sum(points: &[G1]) -> G1 {
    points.iter().fold(G1::zero(), |all, p| &all + p)
}

impl Authority {
    fn new(rng: &mut Rng) -> Self {
        let q = made(|q: &mut G2| assert!(q.set_hash_of(b"Q")));
        let alpha_p = made(|p| G1::mul(p, &hash_to_curve("P"), &scalar(rng)));
        Self { t: pair(&alpha_p, &q), q, b: hash_to_curve("B"), alpha_p }
    }

    fn times_q(&self, k: &Fr) -> G2 {
        made(|q| G2::normalize(q, &made(|q| G2::mul(q, &self.q, k))))
    }

    fn keygen(&self, names: &[String], rng: &mut Rng) -> Key {
        let r = scalar(rng);
        let bases = names.iter().map(|name| hash_to_curve(name)).chain([self.b.clone()]);
        let mut parts = multiply_each(bases.collect(), &vec![r.clone(); names.len() + 1]);
        parts[names.len()] += &self.alpha_p;
        Key { r: self.times_q(&r), parts: normalised(parts) }
    }

    fn encrypt(&self, names: &[String], message: &GT, rng: &mut Rng) -> Ciphertext {
        let mut k: Vec<Fr> = names.iter().map(|_| scalar(rng)).collect();
        let s = [k.iter().fold(Fr::zero(), |all, share| &all + share), scalar(rng)];
        k.resize(2 * names.len(), s[1].clone());
        let mut bases = vec![self.b.clone(); names.len()];
        bases.extend(names.iter().map(|name| hash_to_curve(name)));
        let terms = multiply_each(bases, &k);
        let (shares, blinds) = terms.split_at(names.len());
        Ciphertext {
            masked: message * &made(|g| GT::pow(g, &self.t, &s[0])),
            e: s.each_ref().map(|s| self.times_q(s)),
            rows: normalised(shares.iter().zip(blinds).map(|(a, b)| a + b).collect()),
        }
    }
}

fn decrypt(key: &Key, c: &Ciphertext) -> GT {
    let (parts, main) = key.parts.split_at(c.rows.len());
    let minus = |p: &G1| made(|opposite| G1::neg(opposite, p));
    let p = [minus(&main[0]), minus(&sum(parts)), sum(&c.rows)];
    &c.masked * &pair_all(&p, &[c.e[0].clone(), c.e[1].clone(), key.r.clone()])
}

pub fn measure(job: &Value) -> Result<Answer, String> {
    let params = &job["params"];
    let is_plain = job["task"] == "measure"
        && params["curve"] == "bls12-381"
        && params["policy"].is_null()
        && params["key"].is_null();
    let Some(count @ 1..) = params["attributes"].as_u64().filter(|_| is_plain) else {
        return Err("mcl's FABEO takes only curve=bls12-381 and an AND of attributes=N".into());
    };
    let names: Vec<String> = (1..=count).map(|i| format!("a{i}")).collect();
    let (mut report, mut rng) = (Report::new(job, ABE_OPERATIONS), seeded(job));
    let (authority, stranger) = (Authority::new(&mut rng), Authority::new(&mut rng));
    let message = &stranger.t;
    let (key, c) =
        (authority.keygen(&names, &mut rng), authority.encrypt(&names, message, &mut rng));
    let opens = |key: &Key, c: &Ciphertext| decrypt(key, c) == *message;
    report.check("round_trip", opens(&key, &c));
    report.check("wrong_key", !opens(&stranger.keygen(&names, &mut rng), &c));
    report.time("keygen", |_| authority.keygen(&names, &mut rng), |_, out| opens(&out, &c));
    report.time(
        "encrypt",
        |_| authority.encrypt(&names, message, &mut rng),
        |_, out| opens(&key, &out),
    );
    report.time("decrypt", |_| decrypt(&key, &c), |_, out| out == *message);
    Ok(report.finish())
}
