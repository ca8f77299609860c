// A browser with the extension in it, for the enclosing tests.
import { readRecordings } from '../../lib/files/speedscope/read.js'
import { launchChromium, useBrowser } from './browser.js'
import { ROOT, until } from './cli.js'
import { EXTENSION_LAUNCH, openPanel } from './extension.mjs'
import { WEBGPU_FLAGS } from './flags.mjs'

export const LAYERS = '/spec/pages/layers.html'

export function useExtension() {
  let id
  const session = useBrowser(async () => {
    const browser = await launchChromium(
      [...WEBGPU_FLAGS, '--window-size=1100,800'],
      EXTENSION_LAUNCH,
    )
    id = await browser.installExtension(`${ROOT}/dist/extension`)
    return browser
  })
  return Object.assign(session, {
    panelOf: (page) => openPanel(page, id),
    async openWithPanel(path = LAYERS) {
      const page = await session.open(path)
      return { page, panel: await openPanel(page, id) }
    },
  })
}

export async function recordSomeFrames(panel, button = 'Record') {
  await panel.press(button)
  await panel.reaches('recording')
  await panel.shows(/\d\d frames/, '.status')
}

export async function savedRecordings(panel) {
  return readRecordings(await panel.saved())
}

/** Until it has nothing of ours in it, and draws. */
export async function expectLetGo(page) {
  const isClean = () =>
    !Object.getOwnPropertyNames(window).some((name) => name.startsWith('__webglProfiler')) &&
    /native code/.test(WebGL2RenderingContext.prototype.drawArrays)
  await until(() => page.evaluate(isClean))
  await expectDrawing(page)
}

export async function expectDrawing(page) {
  const frames = await page.evaluate('app.frames')
  await until(() => page.evaluate(`app.frames > ${frames + 3}`))
  expect(await page.evaluate('app.gl.getError()')).toBe(0)
}
