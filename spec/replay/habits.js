// Small loops, each with one habit that a replay could spoil. ?habit= picks one.
import { createKit, TOP_LEFT, WHOLE } from '../pictures/gl-kit.js'
import { canvas, loop, query } from './loop.js'

const habit = query.get('habit')
const attributes = { antialias: habit === 'paints', preserveDrawingBuffer: habit === 'paints' }
const { gl, draw, program, texture, target, useCanvas } = createKit(canvas, 'webgl2', attributes)
const plain = program('Plain')
const show = program('Show', 'result = vec4(texture2D(image, uv).rgb + colour.rgb, 1);')
/** Never near the grey that shows through an empty canvas. */
const colourOf = (frame) => [(frame * 0.13) % 1, (frame * 0.07) % 1, 1, 1]
const SMALL = [8, 8]
const pixel = new Uint8Array(4)
const useOwnTarget = () =>
  target('own', SMALL, { [gl.COLOR_ATTACHMENT0]: texture(SMALL, gl.RGBA8) })

const HABITS = {
  /** As three.js does. It shows what the frame before read. */
  readsLater() {
    gl.bindBuffer(gl.PIXEL_PACK_BUFFER, gl.createBuffer())
    return (frame) => {
      if (frame > 0) gl.getBufferSubData(gl.PIXEL_PACK_BUFFER, 0, pixel)
      draw(plain, WHOLE, colourOf(frame))
      gl.bufferData(gl.PIXEL_PACK_BUFFER, 4, gl.STREAM_READ)
      gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, 0)
      draw(plain, TOP_LEFT, [pixel[0] / 255, 0, 0, 1])
    }
  },
  exposes() {
    const use = useOwnTarget()
    return (frame) => {
      use()
      gl.clear(gl.COLOR_BUFFER_BIT)
      draw(plain, WHOLE, colourOf(frame))
      gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, pixel)
      useCanvas()
      draw(show, TOP_LEFT, [pixel[0] / 255, 0, 0, 1])
    }
  },
  hasTwoViews: () => (frame) => {
    draw(plain, WHOLE)
    new OffscreenCanvas(8, 8).getContext('2d').drawImage(canvas, 0, 0)
    gl.clear(gl.COLOR_BUFFER_BIT)
    draw(show, TOP_LEFT, colourOf(frame))
  },
  deletes: () => (frame) => {
    const image = texture([1, 1], gl.RGBA8)
    gl.bindTexture(gl.TEXTURE_2D, image)
    gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, pixel.fill(90))
    draw(show, WHOLE, colourOf(frame))
    gl.deleteTexture(image)
    draw(show, TOP_LEFT, [Number(gl.isTexture(image)), 0, 0, 1])
  },
  queriesFirst: () => (frame) => {
    gl.beginQuery(gl.ANY_SAMPLES_PASSED, gl.createQuery())
    draw(plain, TOP_LEFT, colourOf(frame))
    gl.endQuery(gl.ANY_SAMPLES_PASSED)
  },
  /** From a canvas whose colours no plain copy keeps. */
  uploadsWideColours() {
    const source = new OffscreenCanvas(...SMALL).getContext('2d', { colorSpace: 'display-p3' })
    gl.unpackColorSpace = 'display-p3'
    gl.bindTexture(gl.TEXTURE_2D, texture(SMALL, gl.RGBA8))
    return (frame) => {
      source.fillStyle = `color(display-p3 1 0 ${colourOf(frame)[0]})`
      source.fillRect(0, 0, 5, 5)
      gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, 0, gl.RGBA, gl.UNSIGNED_BYTE, source.canvas)
      draw(show, WHOLE, [0, colourOf(frame)[1], 0, 0])
    }
  },
  paints() {
    const brush = program('Brush', 'if (uv.x > uv.y) discard; result = colour;')
    return (frame) => draw(brush, [Math.sin(frame), Math.cos(frame), 0.1, 0.1], colourOf(frame))
  },
}
loop(HABITS[habit]())
