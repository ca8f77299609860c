import { pathToFileURL } from 'node:url'

/** Opens it from disk. Any request, dialog or message of the console goes into `page.logs`. */
export async function openReport(session, path, prepare = () => {}) {
  const { href } = pathToFileURL(path)
  const page = await session.open(href, (page) => {
    page.on('dialog', (dialog) => (page.logs.push('a dialog'), dialog.dismiss()))
    page.on('request', (request) => {
      if (request.url() !== href && !/^(data|blob):/.test(request.url()))
        page.logs.push(request.url())
    })
    return prepare(page)
  })
  await page.waitForSelector('.bar')
  return Object.assign(page, {
    texts: (selector) =>
      page.$$eval(selector, (found) =>
        found.map(({ innerText }) => innerText.replace(/\s+/g, ' ')),
      ),
    press: (text) => page.locator(`button::-p-text(${text})`).click(),
    pictureWidths: (selector) =>
      page.$$eval(`${selector} img`, (images) =>
        Promise.all(images.map((image) => image.decode().then(() => image.naturalWidth))),
      ),
  })
}
