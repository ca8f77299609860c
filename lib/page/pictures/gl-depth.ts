// Depth can't be read as pixels, so a draw of ours packs it into colours. It draws large points,
// which need no vertex data, and so leave the page's attributes alone in WebGL1 too.

import { Unpictured, type Size } from './readback.js'
import type { GlWorkspace } from './gl-workspace.js'

const MAX_POINT_PIXELS = 256
const FARTHEST = 2 ** 24 - 1

const VERTEX_SHADER = `uniform float pointSize;
void main() {
  gl_Position = vec4(0., 0., 0., 1.);
  gl_PointSize = pointSize;
}`
const FRAGMENT_SHADER = `precision highp float;
uniform highp sampler2D depths;
uniform vec2 size;
void main() {
  float whole = floor(clamp(texture2D(depths, gl_FragCoord.xy / size).r, 0., 1.) * ${FARTHEST}.);
  gl_FragColor = vec4(mod(floor(whole / vec3(65536., 256., 1.)), 256.) / 255., 1.);
}`

export class DepthPacker {
  readonly #workspace: GlWorkspace
  #program: WebGLProgram | undefined

  constructor(workspace: GlWorkspace) {
    this.#workspace = workspace
  }

  /** Call inside the workspace's `use`. Leaves the packed depths bound for reading. */
  pack(texture: WebGLTexture, size: Size): void {
    const workspace = this.#workspace
    const { gl } = workspace
    if (workspace.isPageCounting()) {
      throw new Unpictured("depth can't be read during an occlusion query or transform feedback")
    }
    const theirs = gl.getParameter(gl.CURRENT_PROGRAM)
    // It would go for good as soon as another was bound.
    if (theirs && gl.getProgramParameter(theirs, gl.DELETE_STATUS)) {
      throw new Unpictured("depth can't be read while a deleted program is in use")
    }
    const { framebuffer, dispose } = workspace.makeScratch(size)
    workspace.afterwards(dispose)
    workspace.bindTexture(texture)
    workspace.writePlainColours()
    const unit = gl.getParameter(gl.ACTIVE_TEXTURE) - gl.TEXTURE0
    if (workspace.isWebGL2) {
      workspace.keep(gl.SAMPLER_BINDING, (sampler) => gl.bindSampler(unit, sampler))
      gl.bindSampler(unit, null)
      const empty = gl.createVertexArray()
      workspace.afterwards(() => gl.deleteVertexArray(empty))
      workspace.keep(gl.VERTEX_ARRAY_BINDING, (bound) => gl.bindVertexArray(bound))
      gl.bindVertexArray(empty)
    }
    const program = (this.#program ??= this.#link())
    workspace.afterwards(() => gl.useProgram(theirs))
    gl.useProgram(program)
    const side = Math.min(MAX_POINT_PIXELS, gl.getParameter(gl.ALIASED_POINT_SIZE_RANGE)[1] | 0)
    gl.uniform1i(gl.getUniformLocation(program, 'depths'), unit)
    gl.uniform1f(gl.getUniformLocation(program, 'pointSize'), side)
    gl.uniform2f(gl.getUniformLocation(program, 'size'), size.width, size.height)
    workspace.keep(gl.VIEWPORT, (box: Int32Array) => gl.viewport(box[0], box[1], box[2], box[3]))
    for (let bottom = 0; bottom < size.height; bottom += side) {
      for (let left = 0; left < size.width; left += side) {
        gl.viewport(left, bottom, side, side)
        gl.drawArrays(gl.POINTS, 0, 1)
      }
    }
    gl.bindFramebuffer(workspace.readTarget, framebuffer)
  }

  dispose(): void {
    const { gl } = this.#workspace
    if (this.#program && gl.isProgram(this.#program)) gl.deleteProgram(this.#program)
  }

  #link(): WebGLProgram {
    const { gl } = this.#workspace
    const program = gl.createProgram()
    const sources = [
      [gl.VERTEX_SHADER, VERTEX_SHADER],
      [gl.FRAGMENT_SHADER, FRAGMENT_SHADER],
    ] as const
    for (const [type, source] of sources) {
      const shader = gl.createShader(type)!
      gl.shaderSource(shader, source)
      gl.compileShader(shader)
      gl.attachShader(program, shader)
      gl.deleteShader(shader)
    }
    gl.linkProgram(program)
    return program
  }
}

export function unpackDepths(bytes: ArrayLike<number>): Float32Array {
  const depths = new Float32Array(bytes.length)
  for (let at = 0; at < bytes.length; at += 4) {
    if (bytes[at + 3] === 0) throw new Unpictured("its depth couldn't be drawn as colours")
    depths[at] = ((bytes[at] << 16) | (bytes[at + 1] << 8) | bytes[at + 2]) / FARTHEST
  }
  return depths
}
