// The page that --html writes, opened from disk as its reader would.
import { readdirSync } from 'node:fs'
import { pathToFileURL } from 'node:url'
import { useBrowser } from '../support/browser.js'
import { ROOT, until, useFolder } from '../support/cli.js'
import { HOSTILE, plannedProfile, SHADER } from '../support/planned-profile.js'
import { evented, fileOf, sampled } from '../support/profiles.js'
import { openReport } from '../support/report-page.js'
import { catchDownload } from '../support/viewer.js'

const session = useBrowser()
const folder = useFolder()
const DESKTOP = (page) => page.setViewport({ width: 1280, height: 800 })

function open(args, prepare = DESKTOP) {
  const { stderr } = folder.run([...args, '--html', 'page.html'])
  expect(stderr).toContain('Wrote page.html.')
  return openReport(session, folder.path('page.html'), prepare)
}
const openPlanned = (prepare) => open(['report', folder.write('in', plannedProfile())], prepare)

test('it opens with the verdict, the picture and the findings, and shows names as text', async () => {
  const page = await openPlanned()
  expect(await page.texts('h1')).toEqual(['Waiting for the display, with 2 slow frames'])
  expect(await page.pictureWidths('#summary')).toEqual([16])
  expect(await page.texts('#findings li')).toEqual([
    expect.stringMatching(
      /^200 ms in a slow frame .*Script in planRoutes \(frame 50\).*routes\.js:7/,
    ),
    expect.stringMatching(/^90 ms .*Compiling "Boss" \(frame 20\).*boss\.js:41/),
  ])
  expect(await page.texts('#memory li')).toEqual([
    expect.stringMatching(/^terrain\.png texture map\.js:3 4(\.0)? MB$/),
    expect.stringContaining(`${HOSTILE} 2 buffers`),
  ])
  expect(await page.title()).toBe(`${HOSTILE} · webgl-profiler`)
  expect(await page.texts('#scopes .name')).toContain(HOSTILE)
  expect([await page.$$('img[src=x]'), page.logs]).toEqual([[], []])
})

test("it opens on the canvas that has findings, and the other's page links to them", async () => {
  const [busy, leaking] = [9, 1].map((waterMs, index) => {
    const file = plannedProfile({ waterMs, id: `canvas ${index}`, name: 'ship' })
    for (const profile of file.profiles) {
      profile.name += ` canvas ${index}`
      const facts = Object.assign(profile.webglProfiler, { context: `canvas ${index}` })
      facts.roots = facts.roots.map((root) => ({ ...root, stalls: undefined }))
    }
    return file
  })
  const history = Array.from({ length: 61 }, (_, count) => [9 + count, count, count * 2 ** 16])
  Object.assign(leaking.profiles[0].webglProfiler.memory.groups[0], { history })
  const file = { ...busy, profiles: [...busy.profiles, ...leaking.profiles] }
  const page = await open(['report', folder.write('in', file)])
  expect(await page.texts('h1')).toEqual([expect.stringContaining('a leak')])
  expect(await page.texts('.elsewhere')).toEqual([])
  await page.select('[aria-label=Recording]', '0')
  expect(await page.texts('.findings li:has(.elsewhere)')).toEqual([
    expect.stringMatching(/"terrain.png" keeps growing[^]*In GPU canvas 1/),
  ])
  await page.click('.elsewhere')
  await page.waitForSelector('h1::-p-text(a leak)')
})

test('a frame is picked by pointer, keyboard, number or finding', async () => {
  const page = await openPlanned()
  const picked = async () => (await page.texts('.frame-head h3'))[0]
  expect(await page.$$eval('.mark', (marks) => marks.map(({ dataset }) => dataset.kind))).toEqual([
    'compile',
    'script',
  ])
  expect(await picked()).toBe('Frame 50')
  expect(await page.texts('[data-tone=gpu] .box')).toContain('water 6.00 ms')
  expect(await page.texts('[data-tone=cpu] .box')).toContain('script in planRoutes 200.00 ms')

  const timeline = await page.$('.timeline')
  const { width } = await timeline.boundingBox()
  await timeline.click({ offset: { x: (width * 3.5) / 59, y: 60 } })
  expect(await picked()).toBe('Frame 13')
  for (const [key, number] of [
    ['ArrowRight', 14],
    ['ArrowDown', 20],
    ['PageDown', 31],
    ['ArrowLeft', 29],
    ['End', 69],
    ['ArrowRight', 69],
  ]) {
    await page.keyboard.press(key)
    expect(await picked()).toBe(`Frame ${number}`)
  }
  for (const [text, problem] of [
    ['42', ''],
    ['30', 'Frame 30 is not in this recording.'],
  ]) {
    await page.click('[aria-label="Frame number"]', { count: 3 })
    await page.keyboard.type(text)
    expect([await picked(), ...(await page.texts('.problem'))]).toEqual(['Frame 42', problem])
  }
  await page.focus('.scroller')
  for (const key of ['ArrowRight', 'ArrowRight']) await page.keyboard.press(key)
  expect(await page.texts('.flame-foot p > span')).toEqual(['2.00 ms GPU: frame › shadows'])
  await page.press('Frame 20')
  expect(await page.texts('.frame-head')).toEqual([expect.stringMatching(/^Frame 20 .*90 ms comp/)])
})

test('the address keeps the place, through a link, Back and a reload', async () => {
  const page = await openPlanned()
  const picked = async () => (await page.texts('.frame-head h3'))[0]
  const isInView = (selector) =>
    until(async () => (await page.$(selector))?.isIntersectingViewport())
  await page.press('Frame 20')
  await page.waitForSelector('.timeline:focus')
  await page.keyboard.press('ArrowRight')
  await page.click('#slowest .tile')
  await page.waitForSelector('.selected .name:focus')
  await page.reload()
  await isInView('.selected')
  expect([await picked(), ...(await page.texts('.selected .name'))]).toEqual(['Frame 21', 'water'])
  await page.evaluate(() => history.back())
  await page.waitForSelector('.selected', { hidden: true })
  expect(page.url()).toMatch(/page\.html#frames&frame=21$/)

  const address = page.url().replace(/#.*/, '#memory&scope=999&recording=7')
  await page.goto('about:blank')
  await page.goto(address)
  await isInView('#memory h2')
})

test('zooming keeps the selected box in view', async () => {
  const page = await openPlanned()
  await page.locator('[data-tone=gpu] .box::-p-text(img)').click()
  for (let step = 0; step < 5; step++) await page.click('[aria-label="Zoom in"]')
  await page.waitForSelector('output::-p-text(32×)')
  const isSeen = (box) => {
    const [own, around] = [box, box.closest('.scroller')].map((each) =>
      each.getBoundingClientRect(),
    )
    return own.left < around.right && own.right > around.left
  }
  await until(() => page.$eval('.picked', isSeen))
})

test('a file that is cut off says so, and a whole one with no scripts says that', async () => {
  const page = await openPlanned()
  const whole = folder.read('page.html')
  const textOf = async (html) => {
    await page.goto(pathToFileURL(folder.path(folder.write(`${html.length}.html`, html))).href)
    return until(() =>
      page.evaluate(
        () => /cut off|runs scripts/.test(document.body.innerText) && document.body.innerText,
      ),
    )
  }
  const cut = await textOf(whole.slice(0, -5000))
  expect([/planRoutes[^]*cut off/i.test(cut), /runs scripts/.test(cut)]).toEqual([true, false])
  await page.setJavaScriptEnabled(false)
  const inert = await textOf(whole)
  expect([/runs scripts/.test(inert), /cut off/.test(inert)]).toEqual([true, false])
})

test('the table sorts, folds and filters', async () => {
  const page = await openPlanned()
  const names = async () => (await page.texts('#scopes .name')).join().replace(HOSTILE, 'odd')
  expect(await names()).toBe('frame,canvas,water,sky,odd,shadows,rock')
  expect((await page.texts('#scopes tbody tr'))[2]).toBe('water 6.00 6.00 6.00 6.00 0.250 63.2% 7')
  await page.press('GPU ms')
  expect(await names()).toBe('frame,shadows,rock,canvas,odd,sky,water')
  await page.press('GPU ms')
  expect(await names()).toBe('frame,shadows,rock,canvas,sky,water,odd')
  await (await page.$$('button.fold'))[2].click()
  expect(await names()).toBe('frame,shadows,rock,canvas')
  await page.type('[type=search]', 'OCEAN.js')
  expect(await names()).toBe('frame,canvas,water')
  await page.type('[type=search]', ' world.js')
  expect(await names()).toBe('frame,canvas,water')
  await page.type('[type=search]', ' nothing')
  expect(await page.texts('.empty')).toEqual(['No scope matches.'])
  // A scope that is asked for is shown, whatever hid it.
  await page.click('#slowest .tile')
  await page.waitForSelector('.selected .name:focus')
  await page.press('Flat')
  expect(await names()).toMatch(/^canvas water,shadows rock,canvas sky,/)
})

test("a tile has the name of the page's own scope, where that holds nothing else", async () => {
  const file = plannedProfile()
  const target = { width: 640, height: 360, formats: [], samples: 1 }
  const { places } = file.profiles[0].webglProfiler.scene
  places.push({ path: ['frame', 'shadows', 'rock'], stack: [], target })
  const page = await open(['report', folder.write('in', file)])
  expect((await page.texts('#slowest strong')).slice(0, 2)).toEqual(['water', 'shadows'])
})

test('a selected row shows its picture, stack, counts and shader', async () => {
  const page = await openPlanned()
  expect(await page.pictureWidths('#passes')).toEqual([8])
  await page.locator('#scopes .name::-p-text(water)').click()
  expect(await page.pictureWidths('.details')).toEqual([4])
  expect((await page.texts('.details'))[0]).toMatch(/7 draws.*ocean\.js:52:1 in draw/)
  expect(await page.texts('.source li')).toEqual(SHADER.split('\n'))
  expect(page.logs).toEqual([])
})

test("a selected row shows why's experiments", async () => {
  const page = await open(['report', `${ROOT}/spec/fixtures/v1-why.speedscope.json`])
  await page.press('Without canvas > Ocean')
  await page.waitForSelector('.details')
  expect(await page.texts('.details .savings > div')).toEqual(
    expect.arrayContaining([
      'Leaving it out 81.5 ms (77.9 to 85.1)',
      'Of that, shader 66.3 ms (40.7 to 91.8)',
    ]),
  )
})

test.each([
  ['whole', [], true],
  ['without pictures and shaders under --redact', ['--redact'], false],
])('the button saves the profile %s', async (_, flags, isWhole) => {
  const input = folder.write('in', plannedProfile())
  const page = await open(['report', input, ...flags])
  const downloaded = await catchDownload(page, folder.path())
  await page.press('Save speedscope file')
  const saved = folder.read(await downloaded())
  expect(saved).toBe(folder.run(['convert', input, '-o', '-', ...flags]).stdout.trim())
  expect([/waves/.test(saved), /base64/.test(saved), (await page.$('img')) !== null]).toEqual(
    Array(3).fill(isWhole),
  )
})

test('it fits a phone, and follows the colour scheme until that is switched', async () => {
  const page = await openPlanned(async (page) => {
    await page.setViewport({ width: 320, height: 640, isMobile: true, hasTouch: true })
    await page.emulateMediaFeatures([{ name: 'prefers-color-scheme', value: 'dark' }])
  })
  await page.tap('#slowest .tile')
  await page.waitForSelector('.source')
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(320)
  const rightEdges = (all) => all.map((each) => each.getBoundingClientRect().right)
  const inRow = '.opened :is(figure, dd, .times td, summary, .source)'
  expect(Math.max(...(await page.$$eval(inRow, rightEdges)))).toBeLessThanOrEqual(320 - 16)
  const isDark = () =>
    page.evaluate(() => parseInt(getComputedStyle(document.body).backgroundColor.slice(4)) < 64)
  expect(await isDark()).toBe(true)
  await page.tap('.theme')
  await page.waitForFunction(() => document.documentElement.style.colorScheme)
  expect(await isDark()).toBe(false)
})

test('a comparison has before and after with intervals, and leads to each side', async () => {
  for (const run of [0, 1, 2]) {
    for (const [side, ms] of Object.entries({ base: 4, head: 6 })) {
      const profile = plannedProfile({ waterMs: ms * (1 + run / 200), id: side + run })
      folder.write(`${side}/${run}.speedscope.json`, profile)
    }
  }
  const page = await open(['diff', 'base', 'head'])
  expect(await page.texts('h1')).toEqual(['Slower: 1 scope regressed by over 10%'])
  expect(await page.pictureWidths('#summary')).toEqual([16, 16])
  expect((await page.texts('#changes li'))[0]).toMatch(
    /water ocean\.js:52 Base 4\.02 ms Head 6\.03 ms \+\d\d\.\d% \+4[\d.]+% to \+5[\d.]+% slower$/,
  )
  await page.press('frame > canvas > water')
  await page.waitForSelector('.details')
  expect(await page.texts('.selected')).toEqual([expect.stringMatching(/^water 6\.00/)])
  await page.press('Base')
  await page.select('select', '2')
  expect(await page.texts('#slowest b')).toContain('4.04 ms')
  expect(page.logs).toEqual([])
})

test("it opens on a page's slowest context, and each has the page's picture", async () => {
  const [small, large] = [1, 6].map((waterMs) => plannedProfile({ waterMs, id: `of ${waterMs}` }))
  for (const { webglProfiler: key } of [...small.profiles, ...large.profiles])
    key.context = key.recordingId
  delete large.profiles[0].webglProfiler.pictures.page
  small.profiles.push(...large.profiles)
  const page = await open(['report', folder.write('in', small)])
  expect((await page.texts('#slowest b'))[0]).toBe('6.00 ms')
  expect(await page.pictureWidths('#summary')).toEqual([16])
})

test("every saved profile has a page, an earlier release's and another tool's too", async () => {
  const fixtures = readdirSync(`${ROOT}/spec/fixtures`).map(
    (name) => `${ROOT}/spec/fixtures/${name}`,
  )
  const foreign = fileOf([evented(), sampled(), sampled({ unit: 'bytes' })])
  const page = await open(['report', ...fixtures, folder.write('foreign', foreign)])
  const choices = await page.$$eval('option', (options) => options.map(({ value }) => value))
  expect(choices.length).toBeGreaterThanOrEqual(fixtures.length + 3)
  for (const choice of choices) {
    await page.select('select', choice)
    await page.click('#scopes .name')
    expect((await page.texts('.box')).length).toBeGreaterThan(1)
    expect((await page.texts('main'))[0]).not.toMatch(/NaN|undefined|\bnull\b|Infinity/)
  }
  expect(await page.texts('.box')).toEqual(['outer 9 bytes', 'inner 7 bytes'])
})
