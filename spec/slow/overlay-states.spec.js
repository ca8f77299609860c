/* global createWorkload, app */
// What the overlay says, and where it stays, as the recording under it changes.
import { useBrowser } from '../support/browser.js'
import { until, useFolder } from '../support/cli.js'
import { openApp, overlayOf } from '../support/overlay-app.js'
import { catchDownload } from '../support/viewer.js'

const session = useBrowser()
const folder = useFolder()

const NAMES = Array.from({ length: 100 }, (_, index) => `scope ${index}`)

/** The name near the top of the table, whose height depends on what else is shown. Null if that is blank. */
const nameInView = (page) =>
  page.$eval('>>> [role=table]', (table) => {
    const { x, y } = table.getBoundingClientRect()
    const row = table
      .getRootNode()
      .elementFromPoint(x + 30, y + 50)
      ?.closest('[role=row]')
    return row?.firstChild.textContent ?? null
  })

test('the wheel and a finger scroll the table and the findings, and not the page', async () => {
  const { page, shows, run, box } = await openApp(session, { names: NAMES }, undefined, (page) =>
    page.setViewport({ width: 400, height: 800, hasTouch: true }),
  )
  await page.evaluate(() => {
    document.documentElement.style.cssText = 'height: 300vh; touch-action: none'
    WebGLProfiler.instrument(app.profiler)
    const { gl } = app
    app.kept = []
    // Not in `onFrame`: timings may come many at once, and a few bursts are no leak.
    app.inFrame = () => {
      for (let side = 1; side <= 8; side++) {
        gl.bindTexture(gl.TEXTURE_2D, app.kept[app.kept.push(gl.createTexture()) - 1])
        gl.texStorage2D(gl.TEXTURE_2D, 1, gl.R8, side, side)
      }
    }
  })
  await run(14)
  await shows(/keeps growing[^]*scope 0/)
  for (const selector of ['[role=table]', '.findings > div']) {
    const belowPx = () =>
      page.$eval(`>>> ${selector}`, (it) => it.scrollHeight - it.clientHeight - it.scrollTop)
    const { x, y, width } = await box(selector)
    const [atX, atY] = [x + width / 3, y + 70]
    expect(await belowPx()).toBeGreaterThan(20)
    await page.mouse.move(atX, atY)
    // Chromium ignores the wheel until it has painted the new scroller, and a finger while the wheel's
    // scroll is still gliding. So each is repeated until it has had its effect.
    await until(async () => (await page.mouse.wheel({ deltaY: 5000 }), (await belowPx()) < 1))
    await until(async () => {
      await page.touchscreen.touchStart(atX, atY)
      for (let step = 1; step <= 6; step++) await page.touchscreen.touchMove(atX, atY + 15 * step)
      await page.touchscreen.touchEnd()
      return (await belowPx()) > 20
    })
  }
  expect(await page.evaluate(() => scrollY)).toBe(0)
})

test('a scrolled table comes back where it was, after anything that empties it', async () => {
  const { page, text, shows, run, press } = await openApp(session, { names: NAMES })
  await run(2)
  await shows(/scope 0/)
  await page.$eval('>>> [role=table]', (table) => (table.scrollTop = 1200))
  await until(async () => /^scope 6\d$/.test(await nameInView(page)))
  const name = await nameInView(page)
  const expectItBack = async () => {
    await shows(/CPU ms/)
    await page.evaluate(() => new Promise(requestAnimationFrame))
    expect(await nameInView(page)).toBe(name)
  }

  await page.evaluate(() => (app.profiler.stop(), app.profiler.start()))
  await shows(/^No frames yet/)
  await run(2)
  await expectItBack()

  await page.evaluate(async () => {
    app.losing = app.gl.getExtension('WEBGL_lose_context')
    app.losing.loseContext()
    await new Promise((resolve) =>
      app.gl.canvas.addEventListener('webglcontextlost', (lost) => resolve(lost.preventDefault())),
    )
  })
  // An app that stops drawing drops no frame.
  await shows(/^Context lost/)
  await until(async () => (await run(1), !/CPU ms/.test(await text())))
  await page.evaluate(() => {
    app.losing.restoreContext()
    return new Promise((resolve) => app.gl.canvas.addEventListener('webglcontextrestored', resolve))
  })
  await run(3)
  await expectItBack()

  await press('Pause')
  await page.focus('>>> input')
  await until(
    async () => (await page.keyboard.press('ArrowLeft'), /^Frame \d+ dr/.test(await text())),
  )
  await page.keyboard.press('End')
  await expectItBack()

  for (let presses = 0; presses < 2; presses++) await page.click('>>> [aria-expanded]')
  await expectItBack()
})

test("a failed save's message goes with the next good one", async () => {
  const { page, text, shows, run, press } = await openApp(session)
  await page.evaluate(() => {
    const { beginQuery } = app.gl
    app.gl.beginQuery = () => {}
    app.mend = () => (app.gl.beginQuery = beginQuery)
  })
  await run(3)
  await shows(/3 dropped/)
  await press('Save')
  await shows(/Nothing to export/)
  await page.evaluate(() => app.mend())
  await run(3)
  const downloaded = await catchDownload(page, folder.path())
  await press('Save')
  await downloaded()
  expect(await text()).not.toMatch(/Nothing to export/)
})

test('a start() that failed is told as such, until one works', async () => {
  const page = await session.open()
  await page.evaluate(() => {
    const { gl } = createWorkload('webgl2', 4)
    gl.getExtension = () => null
    window.app = { gl, profiler: new WebGLProfiler(gl) }
    WebGLProfiler.showOverlay(app.profiler)
  })
  const { text, shows } = overlayOf(page)
  expect(await text()).toMatch(/^Not started[^]*Call profiler.start/)
  await expect(page.evaluate(() => app.profiler.start())).rejects.toThrow(/no GPU timer/)
  await shows(/^Could not start[^]*no GPU timer[^]*timer: 'sync'/)
  expect(await text()).not.toMatch(/Call profiler.start/)
  await page.evaluate(() => (delete app.gl.getExtension, app.profiler.start()))
  await shows(/^No frames yet/)
})

test("only another copy's profiler is blamed on another copy", async () => {
  const page = await session.open()
  const messages = await page.evaluate(async () => {
    const { gl } = createWorkload('webgl2', 4)
    const other = await import('/dist/index.mjs')
    return ['showOverlay', 'instrument'].map((name) =>
      [gl, gl.canvas, undefined, new other.WebGLProfiler(gl)].map((given) => {
        try {
          WebGLProfiler[name](given)
        } catch (error) {
          return error.message.replace(`${name}() needs a profiler`, '')
        }
      }),
    )
  })
  expect(messages[0]).toEqual([
    ', not a context. Pass it new WebGLProfiler(gl).',
    ', such as new WebGLProfiler(gl). It was given some other object.',
    ', such as new WebGLProfiler(gl). It was given undefined.',
    ' made by the same copy of webgl-profiler.',
  ])
  expect(messages[1]).toEqual(messages[0])
})

test.each(['bottom-right', 'top-left'])('at the %s, no control ever moves', async (corner) => {
  const { page, shows, run, press } = await openApp(session, { options: { corner } })
  const places = () =>
    page.$$eval('>>> section :is(button, canvas, input)', (all) =>
      all.map((one) => JSON.stringify(one.getBoundingClientRect())),
    )
  const before = await places()
  await run(3)
  await shows(/scene/)
  for (const label of ['Pause', 'Slowest', 'Next slowest', 'Resume']) {
    await press(label)
    expect(await places()).toEqual(before)
  }
  await page.evaluate(() => app.gl.getExtension('WEBGL_lose_context').loseContext())
  await run(2)
  await shows(/2 dropped/)
  expect(await places()).toEqual(before)
})

test('long names keep both ends, and the slowest of 100 scopes needs no scrolling', async () => {
  const names = NAMES.map((_, index) => `assets/models/${'castle/'.repeat(9)}tower-${index}.glb`)
  const { page, text, shows, press } = await openApp(session, { names })
  const slowest = await page.evaluate(async (names) => {
    const { profiler, draw, drawsFor } = app
    const draws = drawsFor(100)
    profiler.beginFrame()
    for (const name of names) profiler.withContext(name, () => name === names[77] && draw(draws))
    profiler.endFrame()
    // On a busy machine it may be another.
    const { scopes } = await profiler.report()
    return scopes.slice(1).sort((a, b) => b.selfShare - a.selfShare)[0].path[1]
  }, names)
  await shows(/tower-0.glb/)
  const areEndsInView = await page.$$eval('>>> [role=row]', (rows) => {
    const cell = rows[2].firstChild
    const texts = [...cell.querySelectorAll('*'), cell].flatMap(({ firstChild }) =>
      firstChild instanceof Text ? [firstChild] : [],
    )
    const { left, right } = cell.getBoundingClientRect()
    return [
      [texts[0], 0],
      [texts.at(-1), texts.at(-1).length - 1],
    ].map(([node, at]) => {
      const range = new Range()
      range.setStart(node, at)
      range.setEnd(node, at + 1)
      const letter = range.getBoundingClientRect()
      return letter.left >= left - 1 && letter.right <= right + 1
    })
  })
  expect(areEndsInView).toEqual([true, true])
  expect(/Most expensive\s+[\d.]+ ms\s+(\S+)/.exec(await text())?.[1]).toBe(slowest)
  await press('By own time')
  expect(/By own time\s+GPU ms\s+CPU ms\s+(\S+)/.exec(await text())?.[1]).toBe(slowest)
  await (await page.$$('>>> [role=row]'))[1].click()
  expect(await page.$eval('>>> .note', (note) => note.innerText)).toBe(`frame › ${slowest}`)
})
