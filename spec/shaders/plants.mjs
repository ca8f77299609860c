// Shaders whose functions do so many equal steps, so that their shares are known. Each has `shade`.

const STEP = 'v = sin(v.yzx * 3. + cos(v * 5.));\n'
const steps = (count) => STEP.repeat(count)
const taps = (count, sample) =>
  Array.from(
    { length: count },
    (_, tap) => `v += ${sample(`at * ${tap + 2}.3 + v.xy * .01`)}.rgb * .01;`,
  ).join('\n')

const glslFunction = (name, body) =>
  `vec3 ${name}(vec2 at) {\nvec3 v = vec3(at, ${name.length}.);\n${body}\nreturn v;\n}`
const wgslFunction = (name, body) =>
  `fn ${name}(at: vec2f) -> vec3f {\nvar v = vec3f(at, ${name.length}.);\n${body}\nreturn v;\n}`

/** `bodies` gives those of haze, ground and water, whose results are added. */
function ofThree(shares, bodies) {
  const write = (makeFunction, language) =>
    [
      ...['haze', 'ground', 'water'].map((name, at) => makeFunction(name, bodies[language][at])),
      makeFunction('shade', 'v = (haze(at) + ground(at.yx) + water(-at)) / 6. + .5;'),
    ].join('\n')
  return { shares, glsl: write(glslFunction, 'glsl'), wgsl: write(wgslFunction, 'wgsl') }
}

const STRAIGHT = [12, 36, 72].map(steps)
/** Each would take 200 turns, and `one` is a uniform. The slowest has the first place. */
const BREAKS = [60, 10, 30]

export const PLANTS = {
  flat: { glsl: glslFunction('shade', ''), wgsl: wgslFunction('shade', '') },
  straight: ofThree({ haze: 0.1, ground: 0.3, water: 0.6 }, { glsl: STRAIGHT, wgsl: STRAIGHT }),
  breaking: ofThree(
    { haze: 0.6, ground: 0.1, water: 0.3 },
    {
      glsl: BREAKS.map(
        (turns) =>
          `for (int i = 0; i < 200; i++) {\n${STEP} if (float(i + 1) * one > ${turns - 0.5}) break;\n}`,
      ),
      wgsl: BREAKS.map(
        (turns) =>
          `for (var i = 0; i < 200; i++) {\n${STEP} if (f32(i + 1) * one > ${turns - 0.5}) { break; }\n}`,
      ),
    },
  ),
  sampling: ofThree(
    { haze: 0.125, ground: 0.625, water: 0.25 },
    {
      glsl: [8, 40, 16].map((count) => taps(count, (at) => `texture2D(map, ${at})`)),
      wgsl: [8, 40, 16].map((count) =>
        taps(count, (at) => `textureSampleLevel(map, smoothly, ${at}, 0)`),
      ),
    },
  ),
  nested: {
    shares: { field: 0.8, march: 0.7, shadow: 0.3 },
    glsl: `
      #define MARCH_STEPS 14
      uniform int shadowSteps;
      vec3 field(vec3 v) {
        ${steps(4)}
        return v;
      }
      vec3 march(vec3 v) {
        for (int i = 0; i < MARCH_STEPS; i++) {
          v = field(v);
          ${STEP}
        }
        return v;
      }
      vec3 shadow(vec3 v) {
        for (int i = 0; i < 64; i++) {
          if (i >= shadowSteps) break;
          v = field(v);
          ${STEP}
        }
        return v;
      }
      vec3 shade(vec2 at) {
        return shadow(march(vec3(at, 1.))) * .5 + .5;
      }`,
    wgsl: `
      const MARCH_STEPS = 14;
      override shadowSteps = 6;
      fn field(start: vec3f) -> vec3f {
        var v = start;
        ${steps(4)}
        return v;
      }
      fn march(start: vec3f) -> vec3f {
        var v = start;
        for (var i = 0; i < MARCH_STEPS; i++) {
          v = field(v);
          ${STEP}
        }
        return v;
      }
      fn shadow(start: vec3f) -> vec3f {
        var v = start;
        for (var i = 0; i < shadowSteps; i++) {
          v = field(v);
          ${STEP}
        }
        return v;
      }
      fn shade(at: vec2f) -> vec3f {
        return shadow(march(vec3f(at, 1.))) * .5 + .5;
      }`,
  },
  // Outputs, globals, early returns, discard, derivatives and the preprocessor. Only for fragments.
  awkward: {
    shares: { churn: 0.5, probe: 0.3, tint: 0.2 },
    glsl: `
      #define TURNS(count) for (int i = 0; i < count; i++)
      #if defined(GL_ES) && __VERSION__ >= 0x64
        #define CHURN_TURNS 50
      #else
        #define CHURN_TURNS 1
      #endif
      struct Hit { vec3 colour; bool isFound; int turns; };
      vec3 seed;
      void churn() {
        vec3 v = seed;
        TURNS(CHURN_TURNS) ${STEP}
        seed = v;
      }
      bool probe(vec2 at, out Hit hit, inout float total) {
        vec3 v = vec3(at, total);
        hit = Hit(v, false, 0);
        TURNS(30) ${STEP}
        hit.colour = v;
        TURNS(9) {
          total += v.x * .01;
          hit.turns += 15;
          if (float(i) * one > .5) return true;
        }
        return false;
      }
      vec3 tint(vec2 at) {
        vec3 v = vec3(fwidth(at), gl_FragCoord.x * .01);
        if (gl_FragCoord.x < 2.) discard;
        TURNS(20) ${STEP}
        return v;
      }
      vec3 shade(vec2 at) {
        Hit hit;
        float total = .5;
        seed = vec3(at, 1.);
        churn();
        hit.isFound = probe(at, hit, total);
        return (seed + hit.colour * total + tint(at)) / 6. + float(hit.turns) / 60.;
      }`,
    wgsl: `
      struct Hit { colour: vec3f, isFound: bool, turns: i32 }
      var<private> seed: vec3f;
      fn churn() {
        var v = seed;
        var i = 0;
        loop {
          ${STEP}
          continuing { i++; break if i >= 50; }
        }
        seed = v;
      }
      fn probe(at: vec2f, hit: ptr<function, Hit>, total: ptr<function, f32>) -> bool {
        var v = vec3f(at, *total);
        for (var i = 0; i < 30; i++) { ${STEP} }
        (*hit).colour = v;
        for (var i = 0; i < 9; i++) {
          *total += v.x * .01;
          (*hit).turns += 15;
          if (f32(i) * one > .5) { return true; }
        }
        return false;
      }
      fn tint(at: vec2f) -> vec3f {
        var v = vec3f(fwidth(at), at.x);
        if (at.x < -.98) { discard; }
        var i = 0;
        while (i < 20) { ${STEP} i++; }
        return v;
      }
      fn shade(at: vec2f) -> vec3f {
        var hit: Hit;
        var total = .5;
        let tinted = tint(at);
        seed = vec3f(at, 1.);
        churn();
        let isFound = probe(at, &hit, &total);
        return (seed + hit.colour * total + tinted) / 6. + f32(hit.turns) / select(1., 60., isFound);
      }`,
  },
  // A sum that has settled long before its end, and a glint that is too faint to see.
  lavish: {
    glsl: `
      const int OCTAVES = 48;
      float glint(vec2 at) {
        vec3 v = vec3(at, 2.);
        ${steps(30)}
        return v.x * .002;
      }
      vec3 clouds(vec2 at) {
        vec3 v = vec3(at, 1.), sum = vec3(0.);
        float weight = .5;
        for (int octave = 0; octave < OCTAVES; octave++) {
          ${STEP}
          sum += v * weight;
          weight *= .5;
        }
        return sum;
      }
      vec3 shade(vec2 at) {
        return clouds(at) * .5 + .5 + glint(at);
      }`,
    wgsl: `
      const OCTAVES = 48;
      fn glint(at: vec2f) -> f32 {
        var v = vec3f(at, 2.);
        ${steps(30)}
        return v.x * .002;
      }
      fn clouds(at: vec2f) -> vec3f {
        var v = vec3f(at, 1.);
        var sum = vec3f(0.);
        var weight = .5;
        for (var octave = 0; octave < OCTAVES; octave++) {
          ${STEP}
          sum += v * weight;
          weight *= .5;
        }
        return sum;
      }
      fn shade(at: vec2f) -> vec3f {
        return clouds(at) * .5 + .5 + glint(at);
      }`,
  },
  // About 500 lines, in 60 functions.
  long: {
    glsl: [
      ...Array.from({ length: 60 }, (_, at) =>
        glslFunction(
          `part${at}`,
          at === 17
            ? `for (int i = 0; i < 60; i++) ${STEP}`
            : `${STEP}v *= .9;\nv += ${at}. / 99.;\nv = abs(v);`,
        ),
      ),
      glslFunction(
        'shade',
        Array.from({ length: 60 }, (_, at) => `v += part${at}(at + v.xy * .01) / 60.;`).join('\n'),
      ),
    ].join('\n'),
  },
}

/** Texels that differ from their neighbours. */
export const MAP = {
  side: 64,
  texels: new Uint8Array(new Uint32Array(64 * 64).map((_, at) => Math.imul(at, 2654435761)).buffer),
}
