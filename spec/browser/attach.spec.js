// `attach(page)` as it is built, on puppeteer's pages. spec/slow has Playwright's.
import { readdirSync } from 'node:fs'
import { attach } from '../../dist/node.cjs'
import { frameOf, PANEL, QUICK, testAttach, useWarnings } from '../support/attach-tests.js'
import { launchChromium, useBrowser } from '../support/browser.js'
import { useFolder } from '../support/cli.js'
import { NO_TIMER_FLAGS } from '../support/flags.mjs'

useWarnings()

describe('puppeteer', () => testAttach())

describe('sessions', () => {
  const session = useBrowser()

  test("under puppeteer, a worker's is flat", async () => {
    const page = await session.open()
    const client = await page.createCDPSession()
    const send = jest.spyOn(client, 'send')
    page.createCDPSession = async () => client
    const profiler = await attach(page, QUICK)
    await profiler.start()
    await page.evaluate(async () => {
      const script = `importScripts('${origin}/spec/pages/workload.js')
        createWorkload('webgl2', 4); setTimeout(postMessage, 100, 0)`
      await new Promise(
        (done) => (new Worker(URL.createObjectURL(new Blob([script]))).onmessage = done),
      )
    })
    // Its one draw is seen only if the agent was there ahead of its script.
    const { reports } = await profiler.stop()
    expect(reports.map(({ memory }) => memory.isPartial)).toEqual([false])
    expect(send.mock.calls.map(([method]) => method)).not.toContain('Target.sendMessageToTarget')
  })
})

describe('in a browser with no timer', () => {
  const folder = useFolder()
  const session = useBrowser(() => launchChromium(NO_TIMER_FLAGS))

  test('the sync timer is used, the flags are named, and the capture is saved by its name', async () => {
    const page = await session.open(`${PANEL}?token=hush`)
    await page.evaluate(() => {
      Object.assign(window, { wasHeld: false, framesWhileHeld: 0 })
      const isHeld = () => '__webglProfilerRelease' in window
      setInterval(() => (window.wasHeld ||= isHeld()))
      requestAnimationFrame(function count() {
        window.framesWhileHeld += isHeld()
        requestAnimationFrame(count)
      })
    })
    const profiler = await attach(page)
    // The self-check had the GPU to itself, but for the frame that was on its way and the last.
    expect(await page.evaluate('wasHeld')).toBe(true)
    expect(await page.evaluate('framesWhileHeld')).toBeLessThanOrEqual(3)
    await profiler.start()
    const capture = await profiler.stop()
    const flags = /sync timer.*--use-angle=swiftshader --enable-unsafe-swiftshader/
    expect(capture.reports[0].timer).toBe('sync')
    expect(capture.reports[0].notes).toContainEqual(expect.stringMatching(flags))
    expect(console.warn.mock.calls).toContainEqual([expect.stringMatching(flags)])

    await capture.save(folder.path('new/a.speedscope.json'))
    const printed = folder.run(['report', 'new/a.speedscope.json', '--json']).stdout
    expect(JSON.parse(printed).recordings).toEqual(JSON.parse(JSON.stringify(capture.reports)))
    expect(folder.read('new/a.speedscope.json')).not.toContain('hush')
    await capture.save(folder.path('new/a.trace.json'))
    expect(folder.readJson('new/a.trace.json').traceEvents).toContainEqual(
      expect.objectContaining({ name: 'frame' }),
    )
    await capture.save(folder.path('new/a.html'))
    expect(folder.read('new/a.html')).toMatch(/^<!doctype html>[^]*<title>.*map-panel/)
    expect(folder.read('new/a.speedscope.json')).toMatch(/"kind":"pass"/)
    expect(folder.read('new/a.speedscope.json')).toContain('gl_FragColor')
    await expect(capture.save(folder.path('new/a.json'))).rejects.toThrow('must end in')
    await expect(capture.save(folder.path('new/a.trace.json/b.trace.json'))).rejects.toThrow(
      "can't write",
    )
    expect(readdirSync(folder.path('new'))).toEqual(['a.html', 'a.speedscope.json', 'a.trace.json'])

    // The frames that the pictures were taken in are no part of the next recording.
    await page.evaluate('draws = 6')
    await profiler.start()
    expect(frameOf((await profiler.stop()).reports[0]).draws).toBe(6)
  })

  test('a page that hangs ends the wait', async () => {
    const page = await session.open(PANEL)
    const profiler = await attach(page, { timer: 'sync', timeoutMs: 5000 })
    await profiler.start()
    page.evaluate('for (;;);').catch(() => {})
    await expect(profiler.stop()).rejects.toThrow("the page hangs: it didn't answer within 5 s")
  })
})
