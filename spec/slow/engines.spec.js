// An adapter finds its engine, under the debugger, and gives a name that only it can know.
import { useScenes } from '../support/libraries.js'
import { recordTab } from '../support/record-tab.js'

const openScene = useScenes()

/** Runs in the page. Only names are checked, and SwiftShader's cost follows the pixels. */
function drawOnePixel() {
  for (const { prototype } of [WebGLRenderingContext, WebGL2RenderingContext]) {
    const { viewport } = prototype
    prototype.viewport = function () {
      viewport.call(this, 0, 0, 1, 1)
    }
  }
}

test.each([
  ['three', 'three.js', 'canvas > MeshStandardMaterial (ConeGeometry)'],
  ['babylon', 'Babylon.js', 'main scene > curtain'],
  ['playcanvas', 'PlayCanvas', 'main scene > cart'],
  ['pixi-8?labels', 'PixiJS', 'canvas > hud'],
  ['maplibre', 'MapLibre GL', 'canvas > floods'],
])('%s is found as %s', async (page, engine, row) => {
  const { tab, url } = await openScene(page, (blank) => blank.evaluateOnNewDocument(drawOnePixel))
  const setup = () =>
    /^(three|babylon|playcanvas)$/.test(page) || tab.waitForFunction('!!window.gl')
  const { report, status } = await recordTab(tab, url, {
    frames: 2,
    warmup: 2,
    sampling: false,
    setup,
  })
  expect(status.engines).toEqual([engine])
  expect(report.scopes.map(({ path }) => path.slice(1).join(' > '))).toContain(row)
})
