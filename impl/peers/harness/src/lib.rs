//! The driver protocol and the timing loop, for the peers that are Rust crates.

mod sampling;

pub use fastrand::Rng;
pub use sampling::{sample, Batch};
pub use serde_json::{json, Value};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::time::Instant;

/// The number of inputs that a timed operation cycles through, as in our own driver.
pub const INPUTS: usize = 16;

/// How many operations our own driver shares its budget among, in impl/driver/pairing/.
pub const PAIRING_OPERATIONS: usize = 27;
pub const ABE_OPERATIONS: usize = 5;

pub struct Peer {
    pub name: &'static str,
    pub library: &'static str,
    pub schemes: &'static [&'static str],
    pub backend: &'static str,
}

/// A handler's result. To skip a job, a handler returns `Err` with the reason instead.
pub enum Answer {
    Record(Value),
    Lines(Vec<Value>),
}

/// For inputs only: it is not a cryptographic generator.
pub fn seeded(job: &Value) -> Rng {
    let mut seed = DefaultHasher::new();
    format!("{} {}", job["seed"], job["round"]).hash(&mut seed);
    Rng::with_seed(seed.finish())
}

/// Collects one job's checks and times. It reports times only if every check has passed.
pub struct Report {
    record: Value,
    share_s: f64,
}

impl Report {
    /// `operations` is how many our own driver times, so that each gets the same budget here.
    pub fn new(job: &Value, operations: usize) -> Self {
        let share_s = job["budget_s"].as_f64().unwrap_or(1.0) / operations as f64;
        Self { record: json!({"status": "ok"}), share_s }
    }

    pub fn check(&mut self, name: &str, passed: bool) {
        if self.record["status"] == "ok" {
            self.record["checks"][name] = json!({ "passed": passed });
            if !passed {
                self.record["status"] = json!("failed");
                self.record["reason"] = json!(format!("check {name} failed"));
                self.record["ops"] = json!({});
            }
        }
    }

    /// Times `run` on inputs 0 to INPUTS - 1 in turn, and checks each output off the clock.
    pub fn time<T>(
        &mut self,
        op: &str,
        mut run: impl FnMut(usize) -> T,
        is_right: impl Fn(usize, T) -> bool,
    ) {
        let mut inputs = (0..INPUTS).cycle();
        let times = sample(self.share_s, || {
            let input = inputs.next()?;
            let start = Instant::now();
            let output = std::hint::black_box(run(input));
            let ns = [start.elapsed().as_nanos() as f64];
            is_right(input, output).then_some(Batch { ns, operations: 1 })
        });
        self.check("timed_outputs", times.is_some());
        if let Some([times]) = times.filter(|_| self.record["status"] == "ok") {
            self.record["ops"][op] = times;
        }
    }

    pub fn finish(self) -> Answer {
        Answer::Record(self.record)
    }
}

fn peak_rss_bytes() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let line = status.lines().find(|line| line.starts_with("VmHWM:"))?;
    Some(line.split_whitespace().nth(1)?.parse::<u64>().ok()? * 1024)
}

type Handler = fn(&Value) -> Result<Answer, String>;

fn answer(peer: &Peer, job: &Value, handle: Handler) -> Result<Answer, String> {
    if job["task"] == "describe" {
        let description =
            json!({"status": "ok", "schemes": peer.schemes, "backends": [peer.backend]});
        return Ok(Answer::Record(description));
    }
    if !peer.schemes.iter().any(|scheme| job["scheme"] == *scheme) {
        return Err(format!("{} has only {}", peer.name, peer.schemes.join(" and ")));
    }
    if job["backend"].as_str().is_some_and(|b| b != peer.backend) {
        return Err(format!("{} chooses its own back end: {}", peer.name, peer.backend));
    }
    handle(job)
}

/// Answers each job on stdin.
pub fn serve(peer: Peer, handle: Handler) -> Result<(), Box<dyn std::error::Error>> {
    for line in std::io::stdin().lines() {
        let job: Value = serde_json::from_str(&line?)?;
        let mut record = match answer(&peer, &job, handle) {
            Ok(Answer::Record(record)) => record,
            Ok(Answer::Lines(lines)) => {
                lines.iter().for_each(|line| println!("{line}"));
                continue;
            }
            Err(reason) => json!({"status": "skipped", "reason": reason}),
        };
        for key in ["scheme", "params", "seed"] {
            record[key] = job[key].clone();
        }
        record["schema"] = json!(1);
        record["impl"] = json!(peer.name);
        record["backend"] = json!(peer.backend);
        record["peak_rss_bytes"] = json!(peak_rss_bytes());
        record["provenance"] = json!({"library": peer.library, "flags": "--release, LTO",
                                      "compiler": option_env!("ABEBENCH_RUSTC")});
        println!("{record}");
    }
    Ok(())
}
