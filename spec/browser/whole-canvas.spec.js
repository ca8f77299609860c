// `compare` sees all of a canvas that the viewport cuts off, and the page can't tell.
import { cutOutCanvases } from '../../lib/node/compare/canvas-pixels.js'
import { pansOver } from '../../lib/node/compare/canvas-tiles.js'
import { shootCanvases } from '../../lib/session/pictures/screenshot.js'
import { attachTo } from '../support/attach.js'
import { useBrowser } from '../support/browser.js'

const session = useBrowser()

/** Runs in the page. Each pixel's red and green are its column and row. */
function addCanvas(style, around) {
  document.body.innerHTML = `<style>* { transition: all 2s }</style>
    <div style="${around}"><canvas width=240 height=200 style="position: absolute; ${style}"></canvas></div>`
  const gl = document.querySelector('canvas').getContext('webgl2')
  gl.enable(gl.SCISSOR_TEST)
  gl.clearColor(0, 0, 0, 1)
  gl.clear(gl.COLOR_BUFFER_BIT)
  for (let at = 0; at < 240; at++) {
    gl.clearColor(at / 255, at / 255, 0, 1)
    gl.colorMask(true, false, false, false)
    gl.scissor(at, 0, 1, 200)
    gl.clear(gl.COLOR_BUFFER_BIT)
    gl.colorMask(false, true, false, false)
    gl.scissor(0, 199 - at, 240, 1)
    gl.clear(gl.COLOR_BUFFER_BIT)
  }
  window.heard = []
  for (const type of ['scroll', 'resize', 'transitionrun'])
    addEventListener(type, () => window.heard.push(type), true)
}

async function inIframe(page) {
  await page.evaluate(`document.body.innerHTML = '<iframe style="position: absolute; left: 30px; top: 70px"></iframe>'
    document.body.firstChild.src = location.href.replace('127.0.0.1', 'localhost')
    new Promise((done) => (document.body.firstChild.onload = done))`)
  return page.frames().find((frame) => frame.url().includes('localhost'))
}

test.each([
  ['below the fold and to the right', 'left: 90px; top: 100px; padding: 3px; border: 2px solid'],
  [
    'above and to the left',
    'left: -100px; top: -30px; object-position: calc(50% + min(0px, 5%)) 100%',
  ],
  ['scaled', 'left: -60px; top: -10px; width: 480px; height: 400px; scale: 0.5'],
  [
    'mirrored twice',
    'left: 20px; top: 20px; transform: scaleX(-1)',
    'transform: scaleX(-1); width: 300px',
  ],
  ['upside down', 'left: 20px; top: 20px; transform: scale(-1)'],
  ['upside down', 'left: 20px; top: 20px; scale: -1 1; rotate: x 180deg'],
  ['on its side', 'left: 20px; top: 40px; transform: rotate(90deg)'],
  ['on its side', 'left: 20px; top: 40px; rotate: 0 0 1 90deg'],
  ['in a panel that scrolls', 'left: 0', 'position: relative; overflow: auto; height: 60px'],
  ['not held by a box that clips', 'left: 0', 'overflow: hidden; height: 1px'],
  ["in another site's iframe", 'left: 0; top: 0', '', inIframe],
])(
  'one that is %s has each pixel in its place',
  async (name, style, around = '', frameOf = (page) => page) => {
    let attachment
    const page = await session.open(undefined, async (page) => (attachment = await attachTo(page)))
    await page.setViewport({ width: 200, height: 150 })
    const frame = await frameOf(page)
    await frame.evaluate('new Promise((done) => requestAnimationFrame(() => setTimeout(done)))')
    await frame.evaluate(addCanvas, style, around)
    const shot = await shootCanvases(attachment.realms(), 30_000, pansOver)
    const [{ width, height, data }] = cutOutCanvases(shot)
    const size = name === 'on its side' ? [200, 240] : [240, 200]
    expect([width, height, shot.pannedPngs.length > 0]).toEqual([...size, true])
    const isRight = (value, at) => {
      const [x, y] = [(at >> 2) % width, Math.floor((at >> 2) / width)]
      const turned = { 'upside down': [239 - x, 199 - y], 'on its side': [y, 199 - x] }
      return value === [...(turned[name] ?? [x, y]), 0, 255][at % 4]
    }
    expect(data.filter((value, at) => !isRight(value, at))).toHaveLength(0)

    await frame.evaluate('new Promise((done) => requestAnimationFrame(() => setTimeout(done)))')
    expect(await frame.evaluate('[heard, document.adoptedStyleSheets.length]')).toEqual([[], 0])
    await attachment.detach()
  },
)
