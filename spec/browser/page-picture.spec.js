// The page's picture holds its canvases' own pixels and nothing else, and the page can't tell.
import { setTimeout as sleep } from 'node:timers/promises'
import { HtmlNotHidden, takeScreenshot } from '../../lib/session/pictures/screenshot.js'
import { takePagePicture } from '../../lib/session/pictures/take-pictures.js'
import { AGENT } from '../../lib/page/agent/protocol.js'
import { attachTo } from '../support/attach.js'
import { useBrowser } from '../support/browser.js'

const session = useBrowser()

/** Whatever is private is red. */
const PAGE = `<style>
    body { margin: 0; color: red; background: linear-gradient(red, red) }
    * { transition: all 2s }
    canvas, iframe, .at { position: absolute; width: 100px; height: 100px; border: 0; top: 0 }
    #holder::after { content: '████'; position: absolute; left: 10px; top: 30px; background: red }
    #form { opacity: 1 !important; background: red; left: 20px; width: 40px; height: 20px }
    @layer utilities { .opaque { opacity: 1 !important } }
  </style>
  <div class=at style="left: 100px; background: red"></div>
  <div id=holder>████████████████████<canvas id=opaque style="left: 0"></canvas><canvas id=clear style="left: 100px"></canvas></div>
  <div class="at opaque" style="height: 0"><p id=spill class=opaque style="margin: 80px 0; background: red">x</div>
  <div style="position: absolute; top: 50px; opacity: 1 !important; background: red">inline</div>
  <div style="display: contents; -webkit-text-fill-color: red">████████████████████</div>
  <div id=secret style="display: contents"></div>
  <input id=form class=at value="4242 4242">
  <canvas id=signature style="left: 0; top: 60px; height: 20px"></canvas>
  <div id=viewer></div><div id=popup></div>
  <canvas id=handed style="left: 400px"></canvas>
  <iframe id=embedded style="left: 300px"></iframe>
  <iframe style="left: 310px; width: 40px" srcdoc="<body style='background: red'>"></iframe>`

function paint(canvas, ...colour) {
  const gl = canvas.getContext('webgl2')
  gl.clearColor(...colour)
  gl.clear(gl.COLOR_BUFFER_BIT)
}

async function openPage() {
  let attachment
  const page = await session.open(undefined, async (page) => (attachment = await attachTo(page)))
  await page.setViewport({ width: 600, height: 200 })
  await page.evaluate(`document.body.innerHTML = ${JSON.stringify(PAGE)}; ${paint}
    paint(opaque, 0, 1, 0, 1); paint(document.querySelector('#clear'), 0, 0, 0, 0)
    Object.assign(signature.getContext('2d'), { fillStyle: 'red' }).fillRect(0, 0, 300, 150)
    viewer.attachShadow({ mode: 'open' }).innerHTML =
      '<canvas style="position: absolute; left: 200px; top: 0; width: 100px; height: 100px"></canvas>' +
      '<b style="position: absolute; left: 210px; top: 9px; background: red">name</b>'
    paint(viewer.shadowRoot.firstChild, 0, 0, 1, 1)
    popup.attachShadow({ mode: 'open' }).innerHTML = '<div popover=manual style="margin: 9px; background: red">x</div>'
    popup.shadowRoot.firstChild.showPopover()
    const closed = secret.attachShadow({ mode: 'closed' })
    closed.innerHTML = '<div popover=manual style="margin: 30px; background: red">x</div>' +
      '<b style="position: absolute; left: 60px; top: 0; background: red">name</b>'
    closed.firstChild.showPopover()
    embedded.src = location.href.replace('127.0.0.1', 'localhost')
    new Promise((done) => (embedded.onload = done))`)
  await page.evaluate(`const offscreen = handed.transferControlToOffscreen()
    const worker = new Worker(URL.createObjectURL(new Blob([paint + '; onmessage = ({ data }) => { paint(data, 0, 1, 1, 1); requestAnimationFrame(() => postMessage(0)) }'])))
    worker.postMessage(offscreen, [offscreen])
    new Promise((done) => (worker.onmessage = done))`)
  const inner = page.frames().find((frame) => frame.url().includes('localhost'))
  await inner.evaluate(`document.body.innerHTML = '<canvas style="position: fixed; inset: 0; width: 100%; height: 100%"></canvas>' +
      '<p style="position: fixed; background: red">name'
    ${paint}; paint(document.querySelector('canvas'), 0, 1, 0, 1)`)
  return { page, attachment }
}

/** A colour of each square, and the number of red pixels anywhere. */
function look(page, { base64, width, height }) {
  return page.evaluate(
    async (base64, width, height) => {
      const context = new OffscreenCanvas(width, height).getContext('2d')
      const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0))
      context.drawImage(await createImageBitmap(new Blob([bytes])), 0, 0)
      const { data } = context.getImageData(0, 0, width, height)
      const colourAt = (x) =>
        [...context.getImageData(x, 15, 1, 1).data.slice(0, 3)]
          .map((byte) => Math.round(byte / 128))
          .join('')
      return {
        colours: [30, 150, 220, 330, 450, 550].map(colourAt),
        redPixels: data.filter((red, at) => at % 4 === 0 && red - data[at + 1] > 40).length,
      }
    },
    ...[base64, width, height],
  )
}

test('only the canvases are in it, though they have stopped drawing', async () => {
  const { page, attachment } = await openPage()
  await page.evaluate(`form.focus(); window.heard = []
    for (const type of ['blur', 'transitionrun', 'resize']) addEventListener(type, () => heard.push(type), true)
    new MutationObserver(() => heard.push('mutation')).observe(document, { subtree: true, attributes: true, childList: true })`)
  const { image, flat } = await takeScreenshot(attachment.realms(), 30_000)
  expect(await look(page, image)).toEqual({
    colours: ['020', '111', '002', '020', '022', '111'],
    redPixels: 0,
  })
  expect(flat).toBe('coloured')

  await page.evaluate('new Promise((done) => requestAnimationFrame(() => setTimeout(done)))')
  const state =
    '[heard, document.activeElement.id, document.adoptedStyleSheets.length, getComputedStyle(form).opacity]'
  expect(await page.evaluate(state)).toEqual([[], 'form', 0, '1'])
  await attachment.detach()
})

test.each([
  '<p style="opacity: 1 !important; mask: none !important; background: red">x</p>',
  '<div style="display: contents; -webkit-text-fill-color: red !important">x</div>',
])('there is none if %s lies over a canvas, and one if it lies beside it', async (html) => {
  const page = await session.open()
  const attachment = await attachTo(page)
  const canvas = '<canvas style="position: fixed; top: 0"></canvas>'
  await page.evaluate((html) => (document.body.innerHTML = html), canvas + html)
  await expect(takeScreenshot(attachment.realms(), 30_000)).rejects.toThrow(HtmlNotHidden)
  await page.evaluate('document.body.style.paddingTop = "160px"')
  expect(await takeScreenshot(attachment.realms(), 30_000)).not.toBeNull()
  await attachment.detach()
})

test('what is masked is still what the pointer hits', async () => {
  const { page, attachment } = await openPage()
  const hit = () => page.evaluate('document.elementFromPoint(50, 88).id')
  expect(await hit()).toBe('spill')
  await page.evaluate(`${AGENT}.canvases.show('gpu', [], 30_000)`)
  expect(await hit()).toBe('spill')
  await attachment.detach()
})

test('a page with no canvas in sight has none', async () => {
  const page = await session.open()
  const attachment = await attachTo(page)
  await page.evaluate('document.body.innerHTML = "<p>Private</p><canvas hidden></canvas>"')
  expect(await takeScreenshot(attachment.realms(), 30_000)).toBeNull()
  await attachment.detach()
})

/** The page's realms, in a browser whose first `count` answers with a screenshot never come. */
function losingScreenshots(attachment, count) {
  const protocol = attachment.realms()[0].session()
  const send = protocol.send.bind(protocol)
  const asked = []
  protocol.send = (method, ...rest) =>
    method === 'Page.captureScreenshot' && asked.push(method) <= count
      ? new Promise(() => {})
      : send(method, ...rest)
  return { realms: attachment.realms(), asked }
}

test('a screenshot that is never answered is asked for again', async () => {
  const { page, attachment } = await openPage()
  const { image } = await takeScreenshot(losingScreenshots(attachment, 1).realms, 30_000)
  expect(await look(page, image)).toEqual({
    colours: ['020', '111', '002', '020', '022', '111'],
    redPixels: 0,
  })
  await attachment.detach()
})

test('a browser that answers none leaves a note, and the page is not hidden a second time', async () => {
  const page = await session.open()
  const attachment = await attachTo(page)
  await page.evaluate('document.body.innerHTML = "<canvas></canvas>"')
  const { realms, asked } = losingScreenshots(attachment, Infinity)
  const facts = {}
  await takePagePicture([{ recording: { facts } }], realms, 500)
  expect(facts.pictures.notes).toEqual(['The browser gave no screenshot of the page.'])
  while (asked.length === 0) await sleep(50)
  await sleep(1500)
  expect(asked).toHaveLength(1)
  await attachment.detach()
})
