//! The driver for rabe: BSW and both forms of FAME, which it calls ac17, on its own BN curve.

use abebench_harness::{serve, Answer, Peer, Report, Value, ABE_OPERATIONS};
use rabe::schemes::{ac17, bsw};
use rabe::utils::policy::pest::PolicyLanguage::HumanPolicy;

/// rabe takes bytes, and carries them under AES-GCM. That is a negligible part of its time.
const MESSAGE: &[u8] = &[7; 32];

/// A balanced tree, since its FAME takes only gates of two inputs.
fn tree(names: &[&str], gate: &str) -> String {
    match names.split_at(names.len() / 2) {
        ([], _) => format!("\"{}\"", names[0]),
        (left, right) => format!("({} {gate} {})", tree(left, gate), tree(right, gate)),
    }
}

/// Each of `keygen` and `encrypt` takes the attributes or the policy, as the scheme has it.
fn measure<Authority, Key, Ciphertext>(
    job: &Value,
    setup: impl Fn() -> Authority,
    keygen: impl Fn(&Authority) -> Option<Key>,
    encrypt: impl Fn(&Authority) -> Option<Ciphertext>,
    decrypt: impl Fn(&Key, &Ciphertext) -> Option<Vec<u8>>,
) -> Option<Answer> {
    let mut report = Report::new(job, ABE_OPERATIONS);
    let opens = |key: &Key, c: &Ciphertext| decrypt(key, c).as_deref() == Some(MESSAGE);
    let authority = setup();
    let (key, c) = (keygen(&authority)?, encrypt(&authority)?);
    report.check("round_trip", opens(&key, &c));
    report.check("wrong_key", !opens(&keygen(&setup())?, &c));
    report.time("keygen", |_| keygen(&authority), |_, out| out.is_some_and(|key| opens(&key, &c)));
    report.time("encrypt", |_| encrypt(&authority), |_, out| out.is_some_and(|c| opens(&key, &c)));
    report.time("decrypt", |_| decrypt(&key, &c), |_, out| out.as_deref() == Some(MESSAGE));
    Some(report.finish())
}

fn handle(job: &Value) -> Result<Answer, String> {
    let params = &job["params"];
    if job["task"] != "measure" || params["curve"] != "bn254" {
        return Err("rabe measures on its own BN curve only, which curve=bn254 stands for".into());
    }
    let gate = if params["shape"] == "or" { "or" } else { "and" };
    let is_plain = (gate == "or" || params["policy"].is_null()) && params["key"].is_null();
    let Some(count @ 1..) = params["attributes"].as_u64().filter(|_| is_plain) else {
        return Err("rabe takes only attributes=N, with the shape and or or".into());
    };
    let owned: Vec<String> = (1..=count).map(|i| format!("a{i}")).collect();
    let names: Vec<&str> = owned.iter().map(String::as_str).collect();
    let policy = tree(&names, gate);
    match job["scheme"].as_str() {
        Some("bsw") => measure(
            job,
            bsw::setup,
            |(public, master)| bsw::keygen(public, master, &names),
            |(public, _)| bsw::encrypt(public, &policy, HumanPolicy, MESSAGE).ok(),
            |key, c| bsw::decrypt(key, c).ok(),
        ),
        Some("fame") => measure(
            job,
            ac17::setup,
            |(_, master)| ac17::cp_keygen(master, &names).ok(),
            |(public, _)| ac17::cp_encrypt(public, &policy, MESSAGE, HumanPolicy).ok(),
            |key, c| ac17::cp_decrypt(key, c).ok(),
        ),
        _ => measure(
            job,
            ac17::setup,
            |(_, master)| ac17::kp_keygen(master, &policy, HumanPolicy).ok(),
            |(public, _)| ac17::kp_encrypt(public, &names, MESSAGE).ok(),
            |key, c| ac17::kp_decrypt(key, c).ok(),
        ),
    }
    .ok_or("rabe refuses this policy".into())
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let schemes = &["bsw", "fame", "fame-kp"];
    serve(Peer { name: "rabe", library: "rabe 0.4.2", schemes, backend: "portable" }, handle)
}
