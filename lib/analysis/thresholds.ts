// The thresholds that decide what a report, `why` or a comparison concludes. Each says its source:
//
// - Statistics: a usual level of confidence.
// - Platform: how browsers, displays or drivers behave.
// - Judgement: chosen by us. The benchmark or the tests that are named hold the result.
//
// The timer's self-check runs below this layer, and has its ranges in core/timers/self-check/judge.ts.

// What limits the frame rate

/**
 * A timeline that fills less of the interval than this isn't what the frame waits for. Source:
 * judgement, spec/timing/verdict.
 */
export const BUSY_SHARE = 0.75
/**
 * A driver that counts idle time reads a CPU-bound frame as long on the GPU as on the CPU. Source:
 * platform.
 */
export const GPU_LEAD = 1.05
/**
 * An interval this much longer than the display's has missed it. Source: judgement,
 * spec/timing/verdict.
 */
export const MISS_RATIO = 1.12
/**
 * In place of `MISS_RATIO` if the display's rate is unknown, and may be 50 Hz. Source: platform.
 */
export const UNSURE_MISS_RATIO = 1.25
/**
 * Displays run at this period or faster, so with no more known a slower page has missed it.
 * Source: platform.
 */
export const SLOWEST_REFRESH_MS = 1000 / 60

/**
 * Script that samples show to fill this much of the interval is what the frame waits for, whatever the
 * timer read. Source: judgement, bench/frame.
 */
export const SCRIPT_FILLS_SHARE = 0.85
/**
 * A timer that reads `intervalShare` of the interval has counted waits for commands, if a replay with
 * `drawShare` of the usual draws needs `share` less, and the main thread worked for about that long.
 * Source: judgement, bench/frame.
 */
export const COUNTED_WAIT = { intervalShare: 0.3, share: 0.4, slack: 1.3, drawShare: 0.8 }

// Whether timing the scopes has distorted them

/**
 * Above this, the split between scopes is rough, and the bottleneck is judged on undisturbed frames.
 * Source: judgement, bench/distortion.
 */
export const MAX_FAIR_DISTORTION = 1.15
/**
 * In standard deviations of the rank-sum test. Noise alone passes it once in a hundred times.
 * Source: statistics.
 */
export const SURE_DISTORTION_SCORE = 2.33
/**
 * Scopes that add less CPU time than this to a frame have not distorted it. Source: judgement,
 * bench/distortion.
 */
export const LEAST_ADDED_CPU_NS = 2e6

// Slow frames, and what is worth a finding

/**
 * A slow frame is longer than the usual one by all of these, and by the display's period. On a page that
 * keeps up, so is one whose main thread overran the period, and by `leastPeriods` more than usual.
 * Source: judgement, bench/stalls.
 */
export const SLOW_FRAME = { ratio: 1.5, deviations: 6, leastPeriods: 0.25 }
/**
 * One stall in a slow frame is a finding from so many of the display's periods, and so long: a busy
 * machine makes anything take a little longer now and then. Script that is timed as a whole can't be
 * told from that at all. Source: judgement, bench/stalls.
 */
export const LONE_STALL = { periods: 1.5, ns: 15e6, unsampledNs: 50e6 }
/**
 * A shorter stall is one if it makes up `ofFrame` of the delay of so many frames, and takes `ofRest` as
 * long in those as in all others. Any but sampled script must also be in `ofSlowFrames` of the slow
 * ones. Source: judgement, bench/frame.
 */
export const RECURRING_STALL = { frames: 3, ofFrame: 0.5, ofRest: 0.5, ofSlowFrames: 1 / 3 }
/** The least cost that is a finding while the page loads. Source: judgement, bench/stalls. */
export const LEAST_LOADING_NS = 50e6
/**
 * It is the machine if `share` of a frame's scopes take `ratio` times as long for the same work, or if
 * spikes fall on so many `scopes` alike. Source: judgement, bench/frame.
 */
export const MACHINE_SLOWDOWN = { ratio: 1.8, share: 2 / 3, scopes: 3 }
/**
 * A spike on the GPU is the page's from this long: other programs take the GPU for a moment now
 * and then. Source: judgement, bench/stalls.
 */
export const LEAST_GPU_SPIKE_NS = 40e6
/**
 * A main thread that is held up this long has stuttered, even if the GPU had work meanwhile.
 * Source: judgement, bench/stalls.
 */
export const LEAST_HELD_NS = 30e6
/**
 * The browser lets a page run this many frames ahead, so a stall may show that much later. Source:
 * platform.
 */
export const FRAMES_AHEAD = 4
/**
 * A stall in every frame that is shorter than this is no finding, whatever its share of the frame.
 * Source: judgement, bench/stalls.
 */
export const LEAST_STEADY_NS = 2e6
/**
 * The share of the frame from which such a stall is one, on a page that keeps up and on one that
 * doesn't. Script is always there, and a video must be uploaded. Source: judgement, bench/stalls.
 */
export const STEADY_SHARES = { keepingUp: 0.3, late: 0.15, script: 0.25, video: 0.5 }
/**
 * Frames grow steadily slower if each fifth of them is slower than the last, and the last takes `ratio`
 * times as long as the first, and `ns` more. Source: judgement, bench/frame.
 */
export const SLOWING = { ratio: 1.6, ns: 4e6, fewestFrames: 20 }
/**
 * The browser's own work holds up a late frame from this share of it. Source: judgement, bench/frame.
 */
export const BROWSER_SHARE = 0.4
/**
 * Uploading this much in every frame is a cost on any machine, however fast this one is. Source:
 * judgement, bench/stalls.
 */
export const LEAST_STEADY_UPLOAD_BYTES = 4 * 2 ** 20
/**
 * Unbatched draws are a finding from this share of the frame interval, if that is `leastMs`; and
 * from `surelyMs` on. Source: judgement, spec/slow/counts.
 */
export const UNBATCHED_MATTERS = { share: 0.15, leastMs: 2, surelyMs: 5 }

// What is a leak

/**
 * A leak has so many rises or bytes: a few small things are what any page makes as it goes.
 * Source: judgement, spec/analysis/growth.
 */
export const LEAK_WORTH_REPORTING = { rises: 8, bytes: 262_144 }
/**
 * Growth has at least so many rises. With fewer, a page may only have loaded a few things in turn.
 * Source: judgement, spec/analysis/growth.
 */
export const FEWEST_RISES = 4
/**
 * Growth lasts for this share of the recording, from its first rise on. What grows for less may be
 * a burst of loading. Source: judgement, spec/analysis/growth.
 */
export const LEAST_GROWTH_SPAN = 1 / 3
/**
 * Growth has levelled off after this many of its longest pauses. Source: judgement,
 * spec/analysis/growth.
 */
export const PAUSES_TO_LEVEL = 2.5
/**
 * A cache fills ever more slowly. The later half must grow by this much of the earlier. Source:
 * judgement, spec/analysis/growth.
 */
export const LEAST_PACE_KEPT = 0.6

/**
 * The heap leaks if so much outlives the recording, and it goes on at `bytesPerSecond`, and at `paceKept`
 * of its pace so far. Source: judgement, bench/frame.
 */
export const HEAP_LEAK = { bytes: 2 ** 21, bytesPerSecond: 2 ** 19, paceKept: 0.2 }

// What `why` concludes

/**
 * A saving that is smaller than this share of the frame is given, but is no
 * finding. Source: judgement, bench/why-causes.
 */
export const SAVING_WORTH_FINDING = { share: 0.04 }
/**
 * How far a scope's own time may lie outside the interval of its saving. Source: judgement,
 * bench/why-savings.
 */
export const SAVING_AGREEMENT = { share: 0.3, frameShare: 0.05 }
/**
 * The confidence at which a cause is named. It is stricter than the intervals that are shown,
 * since it is asked again as each round comes in. Source: statistics.
 */
export const CAUSE_CONFIDENCE = 0.99
/**
 * Overdraw is named only where each pixel is drawn about twice or more. Source: judgement,
 * bench/why-causes.
 */
export const LEAST_OVERDRAW_LAYERS = 1.8
/**
 * With smaller primitives, rasterising them is work for each primitive. Source: judgement,
 * bench/why-causes.
 */
export const MIN_FRAGMENTS_PER_PRIMITIVE = 4
/**
 * Geometry is named from this much. With less, what the scissor leaves is the fixed cost of a
 * pass. Source: judgement, bench/why-causes.
 */
export const LEAST_GEOMETRY = { primitives: 50, draws: 20 }
/**
 * The parts of a scope are believed within these shares of its own time, at the recording's speed or the
 * replay's. Outside them, the variants mostly changed what later draws cost.
 * Source: judgement, bench/why-causes.
 */
export const CREDIBLE_PARTS = { least: 0.25, most: 2, frameShare: 0.05 }
/**
 * The vertex shader is named from this share of the geometry's time. Skipping it also culls each
 * primitive, which alone saves up to about half. Source: judgement, bench/why-causes.
 */
export const SLOW_VERTEX_SHADER_SHARE = 0.8
/**
 * A scope that the timer read so many times longer than it usually does had a spike, which a
 * split by replay leaves to it. Source: judgement.
 */
export const SPLIT_SPIKE_RATIO = 3

// What is worth a fix

/** A scope that the timer gives less of the frame is not looked into. Source: judgement, bench/fixes. */
export const LEAST_SUSPECT_SHARE = 0.03
/** A change to the picture must save this much of the frame. Source: judgement, bench/fixes. */
export const LEAST_TRADE_SHARE = 0.08
/**
 * What changes in at most this share of so many frames, or more, could be drawn only then. Source:
 * judgement, bench/fixes.
 */
export const RARELY_CHANGES = { share: 0.2, fewestFrames: 6 }
/** Wasted memory is a finding from this much, and this share of all. Source: judgement, bench/fixes. */
export const WASTED_MEMORY = { bytes: 8 * 2 ** 20, share: 0.03 }
/** The same for an upload that is repeated in every frame. Source: judgement, bench/fixes. */
export const LEAST_REPEATED_BYTES = 2 ** 18
/**
 * Another order of draws is a finding if it spares this much of their fragments, that comes to so many
 * layers of their pass, and they take this much of the frame. Source: judgement, bench/fixes.
 */
export const BETTER_ORDER = { fragmentShare: 1 / 3, layers: 0.4, frameShare: 0.2 }
/** Culling is tried on a part that covers itself in more layers than this, as a flat one has no hidden side. Source: judgement. */
export const LEAST_CULLED_LAYERS = 1.1

// Whether a comparison shows a change

/** The chance that is allowed for calling a change where there is none. Source: statistics. */
export const ALPHA = 0.05
/**
 * A scope under this share of its context's total leaves no comparison open: whatever it may hide,
 * the total would show. Source: judgement, bench/diff.
 */
export const SMALL_SCOPE_SHARE = 0.05
/** Of the time of scopes that were removed, what may turn up in others. Source: up to 3% was seen on SwiftShader. */
export const INHERITED_SHARE = 0.1
/**
 * The least change in CPU time that counts. The page's clock steps by 0.1 ms, and one call into
 * the browser can vary by more. Source: platform.
 */
export const LEAST_CPU_CHANGE_MS = 0.25
/**
 * Standard deviations from run to run: of the machine's speed, and of a scope with that taken out.
 * Source: judgement, bench/diff.
 */
export const ASSUMED_RUN_SPREAD = { machine: 0.1, scope: 0.04, weight: 6 }
/**
 * With runs enough to show a spread, these only keep one that is small by chance from being
 * believed. Source: judgement, bench/diff.
 */
export const LEAST_RUN_SPREAD = { machine: 0.05, scope: 0.015 }
/**
 * A machine can change speed between two batches of runs that each look steady. Source: judgement,
 * bench/diff.
 */
export const UNSEEN_DRIFT = 0.05
/**
 * A script's speed also rests on what the compiler made of it in that run. Source: judgement,
 * bench/diff.
 */
export const CPU_NOISE_FACTOR = 1.5
/**
 * How far two loads of one page are taken to differ for as long as they live, as a standard
 * deviation. A script's speed rests on what the compiler made of it. Source: judgement,
 * bench/compare-same.
 */
export const LOAD_SPREAD = { gpu: 0.007, cpu: 0.06 }
/**
 * Where noise is far over the threshold, any interval that just misses would be an alarm, and
 * there are several. So a shift must then clear its margin by some more, though never by over a
 * quarter. Source: judgement, bench/compare-same.
 */
export const NOISY_PAIRS = { overBars: 2, extraMargin: 0.5, maxProof: Math.log1p(0.25) }
/** Of a scope: a function or a feature with this much to itself is where to begin. Source: judgement. */
export const LEADING_SHADER_SHARE = 0.2
