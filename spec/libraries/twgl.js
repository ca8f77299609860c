import * as twgl from 'twgl.js'
import blurSource from './twgl-blur.glsl'

const gl = document.querySelector('canvas').getContext('webgl', { antialias: false })
const quad = twgl.primitives.createXYQuadBufferInfo(gl)
const vs = `
  attribute vec4 position;
  attribute vec2 texcoord;
  varying vec2 v_uv;
  void main() {
    v_uv = texcoord;
    gl_Position = position;
  }`

class Pass {
  constructor(fs) {
    this.programInfo = twgl.createProgramInfo(gl, [vs, fs])
  }

  draw(target, uniforms) {
    twgl.bindFramebufferInfo(gl, target)
    gl.useProgram(this.programInfo.program)
    twgl.setBuffersAndAttributes(gl, this.programInfo, quad)
    twgl.setUniforms(this.programInfo, uniforms)
    twgl.drawBufferInfo(gl, quad)
  }
}

const pattern = new Pass(`
  precision highp float;
  uniform float u_time;
  varying vec2 v_uv;
  void main() {
    gl_FragColor = vec4(fract(v_uv * 8.0 + u_time), 0.5, 1);
  }`)
const blur = new Pass(blurSource)
const grade = new Pass(`
  precision highp float;
  uniform sampler2D u_image;
  uniform float u_exposure;
  varying vec2 v_uv;
  void main() {
    gl_FragColor = texture2D(u_image, v_uv) * u_exposure;
  }`)
const sharp = twgl.createFramebufferInfo(gl, undefined, 256, 144)
const soft = twgl.createFramebufferInfo(gl, undefined, 256, 144)

function drawPattern(seconds) {
  pattern.draw(sharp, { u_time: seconds })
}

function softenImage() {
  blur.draw(soft, { u_image: sharp.attachments[0], u_radius: 0.02 })
}

function render(ms) {
  drawPattern(ms / 1000)
  softenImage()
  grade.draw(null, { u_image: soft.attachments[0], u_exposure: 1.2 })
  requestAnimationFrame(render)
}
requestAnimationFrame(render)
