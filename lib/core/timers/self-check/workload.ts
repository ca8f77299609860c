import { ownCallback } from '../own-work.js'
import { indexedIfOn } from '../error-flags.js'
import type { GL } from '../gl-context.js'
import { ownCalls } from '../own-calls.js'
import { masksAllColours, PrivateTarget } from '../private-target.js'

/**
 * GPU work of any size, and the waits around it.
 * @internal
 */
export interface Workload {
  /** Runs `work` with the app's GL state set aside. The next four are for use inside it. */
  borrow<Result>(work: () => Result): Result
  draw(amount: number): void
  /** Reads the target that is drawn to. */
  drain(): void
  /** Waits as the sync timer does, through another target. */
  drainAsSyncTimer(): void
  /** Leaves the GPU idle without ending the task. */
  stall(ms: number): void
  nextTask(): Promise<void>
  /** False after a context loss. */
  isAlive(): boolean
  dispose(): void
}

const SIZE = 1024
const VERTEX_SHADER = 'attribute vec2 p;void main(){gl_Position=vec4(p,0,1);}'
// A result that decides a discard can't be optimised away, or skipped as hidden by a later draw.
const FRAGMENT_SHADER =
  'precision mediump float;void main(){vec2 z=gl_FragCoord.xy;' +
  'for(int i=0;i<64;i++)z=sin(z.yx)+z*.5;if(z.x<1.)discard;gl_FragColor=z.xyxy;}'

/** An amount is a number of rows of a costly shader: fine enough for a CPU, and endless for a GPU. */
export function createWorkload(context: GL): Workload {
  const gl = ownCalls(context as WebGL2RenderingContext)
  const oes = 'bindVertexArray' in context ? null : gl.getExtension('OES_vertex_array_object')
  const bindVertices = (array: WebGLVertexArrayObject | null) =>
    oes ? oes.bindVertexArrayOES(array) : gl.bindVertexArray(array)
  const vertices = oes ? oes.createVertexArrayOES() : gl.createVertexArray()
  const buffer = gl.createBuffer()
  const target = new PrivateTarget(context, SIZE)
  const barrier = new PrivateTarget(context, 1)
  const program = gl.createProgram()
  for (const [type, source] of [
    [gl.VERTEX_SHADER, VERTEX_SHADER],
    [gl.FRAGMENT_SHADER, FRAGMENT_SHADER],
  ] as const) {
    const shader = gl.createShader(type)!
    gl.shaderSource(shader, source)
    gl.compileShader(shader)
    gl.attachShader(program, shader)
    gl.deleteShader(shader)
  }
  gl.bindAttribLocation(program, 0, 'p')
  gl.linkProgram(program)
  let isFilled = false

  function fillVertices(): void {
    const bound = gl.getParameter(gl.ARRAY_BUFFER_BINDING)
    gl.bindBuffer(gl.ARRAY_BUFFER, buffer)
    gl.bufferData(gl.ARRAY_BUFFER, new Float32Array([-1, -1, 3, -1, -1, 3]), gl.STATIC_DRAW)
    gl.enableVertexAttribArray(0)
    gl.vertexAttribPointer(0, 2, gl.FLOAT, false, 0, 0)
    gl.bindBuffer(gl.ARRAY_BUFFER, bound)
    isFilled = true
  }

  return {
    borrow(work) {
      if (!target.isAlive()) throw new Error('The WebGL context was lost during checkTimer().')
      const theirProgram = gl.getParameter(gl.CURRENT_PROGRAM)
      const theirVertices = gl.getParameter(
        oes ? oes.VERTEX_ARRAY_BINDING_OES : gl.VERTEX_ARRAY_BINDING,
      )
      const [x, y, width, height] = gl.getParameter(gl.VIEWPORT)
      // Neither would survive a change of program.
      if (
        (theirProgram && gl.getProgramParameter(theirProgram, gl.DELETE_STATUS)) ||
        (!oes &&
          gl.getParameter(gl.TRANSFORM_FEEDBACK_ACTIVE) &&
          !gl.getParameter(gl.TRANSFORM_FEEDBACK_PAUSED))
      ) {
        throw new Error(
          "checkTimer() can't run during transform feedback, or with a deleted program in use.",
        )
      }
      gl.useProgram(program)
      bindVertices(vertices)
      if (!isFilled) fillVertices()
      // A driver may skip a draw that writes nothing.
      const isMasked = masksAllColours(gl)
      const indexed = isMasked ? indexedIfOn(gl) : null
      const writeRed = (isOn: boolean) =>
        indexed
          ? indexed.colorMaskiOES(0, isOn, false, false, false)
          : gl.colorMask(isOn, false, false, false)
      if (isMasked) writeRed(true)
      try {
        return target.use(work)
      } finally {
        if (isMasked) writeRed(false)
        gl.useProgram(theirProgram)
        bindVertices(theirVertices)
        gl.viewport(x, y, width, height)
      }
    },
    draw(amount) {
      for (let rows = amount; rows > 0; rows -= SIZE) {
        if (rows < 1) gl.viewport(0, 0, Math.ceil(rows * SIZE), 1)
        else gl.viewport(0, 0, SIZE, Math.min(rows, SIZE))
        gl.drawArrays(gl.TRIANGLES, 0, 3)
      }
    },
    drain: () => target.read(),
    drainAsSyncTimer: () => barrier.drain(),
    isAlive: () => target.isAlive(),
    stall(ms) {
      for (const endMs = performance.now() + ms; performance.now() < endMs;);
    },
    nextTask: () => new Promise<void>((resolve) => setTimeout(ownCallback(resolve), 2)),
    dispose() {
      if (!target.isAlive()) return
      target.dispose()
      barrier.dispose()
      gl.deleteProgram(program)
      gl.deleteBuffer(buffer)
      if (oes) oes.deleteVertexArrayOES(vertices)
      else gl.deleteVertexArray(vertices)
    },
  }
}
