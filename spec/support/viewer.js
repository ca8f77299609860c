import { createRequire } from 'node:module'
import { readdirSync } from 'node:fs'
import { until } from './cli.js'

export const VIEWER = `file://${createRequire(__filename).resolve('speedscope/dist/release/index.html')}`

/** Hands a file to the real speedscope viewer. Says whether a profile is then on show. */
export async function viewerOpens(session, path) {
  let isRefused = false
  const page = await session.open(VIEWER, (page) =>
    page.on('dialog', (dialog) => ((isRefused = true), dialog.dismiss())),
  )
  await (await page.waitForSelector('input[type=file]')).uploadFile(path)
  const text = () => page.evaluate(() => document.body.innerText)
  const isDone = async () =>
    isRefused ||
    session.errors.length > 0 ||
    (await page.title()) !== 'speedscope' ||
    /went wrong/.test(await text())
  await until(isDone)
  await page.evaluate(() => new Promise((done) => requestAnimationFrame(() => setTimeout(done))))
  const shown = await text()
  const crashed = session.errors.splice(0).length > 0
  return {
    page,
    opens:
      !isRefused && !crashed && /Left Heavy/.test(shown) && !/went wrong|Welcome to/.test(shown),
  }
}

/** The rows of the viewer's Sandwich table, as "total self name" text. */
export async function sandwichText(page) {
  await page.keyboard.press('3')
  return until(async () =>
    (await page.evaluate(() => document.body.innerText))
      .split('Symbol Name')[1]
      ?.replace(/\s+/g, ' ')
      .trim(),
  )
}

/** Lets the page download into a folder. Returns a function that waits for the file's name. */
export async function catchDownload(page, folder) {
  const client = await page.createCDPSession()
  await client.send('Browser.setDownloadBehavior', { behavior: 'allow', downloadPath: folder })
  return () => until(() => readdirSync(folder).find((name) => name.endsWith('.json')))
}
