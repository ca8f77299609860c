// The shaders that stand in for a page's own. Pure text, for GLSL 1 and 3.

export const SKIP_UNIFORM = 'webglProfilerSkips'
/** What one fragment adds to a channel of eight bits. */
export const MAX_LAYERS = 255

const OWN_MAIN = 'webglProfilerMain'
const PROBE = 'webglProfilerUndeclared'

function isVersion3(source: string): boolean {
  return /^\s*#\s*version\s+300\s+es/.test(source)
}

/**
 * The same shader, which does nothing while a uniform is set. With a constant, the compiler would
 * drop the varyings too, and the vertex work behind them.
 */
export function skippable(source: string): string {
  // A depth that is written on one path only is undefined on the other.
  const depth = isVersion3(source) ? 'gl_FragDepth' : 'gl_FragDepthEXT'
  const keepDepth = `
#ifdef webglProfilerWritesDepth
  ${depth} = gl_FragCoord.z;
#endif`
  // The mark goes where the write is, so that the preprocessor says whether that line is in use.
  const marked = source.replace(
    new RegExp(`^[^#\\n]*\\b${depth}\\s*=[^=]`, 'gm'),
    (line) => `#define webglProfilerWritesDepth\n${line}`,
  )
  return guarded(marked, keepDepth)
}

/** The same for a vertex shader, whose vertices then lie outside the view. */
export function skippableVertices(source: string): string {
  return guarded(source, 'gl_Position = vec4(2., 2., 2., 1.);')
}

function guarded(source: string, first: string): string {
  return `${source.replace(/\bmain(?=\s*\()/g, OWN_MAIN)}
uniform bool ${SKIP_UNIFORM};
void main() {${first}
  if (!${SKIP_UNIFORM}) ${OWN_MAIN}();
}`
}

/** It compiles only if no `discard` is left after the preprocessor. Null if the text has none. */
export function withoutDiscard(source: string): string | null {
  return /\bdiscard\b/.test(source) ? source.replace(/\bdiscard\b/g, PROBE) : null
}

/** Whether a shader of either stage names it outside comments and declarations. */
export function usesUniform(source: string, name: string): boolean {
  const code = source.replace(/\/\/.*|\/\*[^]*?\*\//g, '').replace(/\buniform\s[^;]*;/g, '')
  return new RegExp(`\\b${/^\w+/.exec(name)![0]}\\b`).test(code)
}

/** Adds 1 to the red of each pixel that it is blended onto. */
export function counting(source: string): string {
  const colour = `vec4(1. / ${MAX_LAYERS}.)`
  return isVersion3(source)
    ? `#version 300 es\nout highp vec4 count;\nvoid main() { count = ${colour}; }`
    : `void main() { gl_FragColor = ${colour}; }`
}
