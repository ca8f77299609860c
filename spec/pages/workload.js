/** Draws of known relative cost, for pages and workers in the tests and the benchmarks. */
self.createWorkload = (type = 'webgl2', size = 256) => {
  const canvas = self.document
    ? document.body.appendChild(document.createElement('canvas'))
    : new OffscreenCanvas(1, 1)
  canvas.width = canvas.height = size
  const gl = canvas.getContext(type, {
    antialias: false,
    depth: false,
    preserveDrawingBuffer: true,
  })
  const pixel = new Uint8Array(4)

  function setUp() {
    const program = gl.createProgram()
    for (const [stage, source] of [
      [gl.VERTEX_SHADER, 'attribute vec2 p; void main() { gl_Position = vec4(p, 0, 1); }'],
      [
        gl.FRAGMENT_SHADER,
        `precision highp float;
        void main() {
          vec2 z = gl_FragCoord.xy;
          for (int i = 0; i < 60; i++) z = sin(z.yx * 1.1) + .3 * z;
          gl_FragColor = vec4(fract(z), .5, .5);
        }`,
      ],
    ]) {
      const shader = gl.createShader(stage)
      gl.shaderSource(shader, source)
      gl.compileShader(shader)
      gl.attachShader(program, shader)
    }
    gl.linkProgram(program)
    gl.useProgram(program)
    gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer())
    gl.bufferData(gl.ARRAY_BUFFER, new Float32Array([-1, -1, 3, -1, -1, 3]), gl.STATIC_DRAW)
    gl.enableVertexAttribArray(0)
    gl.vertexAttribPointer(0, 2, gl.FLOAT, false, 0, 0)
    // Blending keeps a driver from skipping draws that later ones cover.
    gl.enable(gl.BLEND)
    gl.blendFunc(gl.SRC_ALPHA, gl.ONE_MINUS_SRC_ALPHA)
    draw()
    drain()
  }
  function draw(times = 1) {
    for (let time = 0; time < times; time++) gl.drawArrays(gl.TRIANGLES, 0, 3)
  }
  function drain() {
    gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, pixel)
  }
  function wallMs(work) {
    drain()
    const startMs = performance.now()
    work()
    drain()
    return performance.now() - startMs
  }
  /** How many draws keep the GPU busy for at least this long. */
  function drawsFor(ms) {
    return Math.ceil(ms / (Math.min(...[0, 1, 2].map(() => wallMs(() => draw(2)))) / 2))
  }
  setUp()
  return { gl, canvas, setUp, draw, drain, wallMs, drawsFor }
}

self.sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms))
self.median = (values) => [...values].sort((a, b) => a - b)[values.length >> 1]

/** Calls `work` in each of `count` animation frames. */
self.inFrames = async (count, work) => {
  for (let frame = 0; frame < count; frame++) {
    await new Promise((resolve) => requestAnimationFrame(() => resolve(work(frame))))
  }
  await self.sleep(0)
}
