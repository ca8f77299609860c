// Writes the files of dist/extension that are not bundles: its manifest, pages and icons.
import { mkdir, readFile, writeFile } from 'node:fs/promises'
import { PNG } from 'pngjs'

const FOLDER = 'dist/extension'
const ICON_SIZES = [16, 32, 48, 128]
/** The logo's three bars, as left, top, right and bottom in sixteenths, and their colours. */
const BARS = [
  [
    [1, 2, 15, 5],
    [85, 101, 234],
  ],
  [
    [1, 6, 11, 9],
    [15, 157, 154],
  ],
  [
    [4, 10, 9, 13],
    [226, 150, 30],
  ],
]

function icon(size) {
  const png = new PNG({ width: size, height: size })
  for (const [box, colour] of BARS) {
    const [left, top, right, bottom] = box.map((each) => (each * size) / 16)
    for (let y = top; y < bottom; y++)
      for (let x = left; x < right; x++) png.data.set([...colour, 255], (y * size + x) * 4)
  }
  return PNG.sync.write(png)
}

function page(name, hasStyles) {
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>webgl-profiler</title>
<link rel="icon" href="icon-32.png">
${hasStyles ? `<link rel="stylesheet" href="${name}.css">\n` : ''}<body><script src="${name}.js"></script></body>
</html>
`
}

const { version } = JSON.parse(await readFile('package.json', 'utf8'))
const manifest = {
  manifest_version: 3,
  name: 'webgl-profiler',
  version,
  description: 'See where the GPU spends your frame, and what to change.',
  minimum_chrome_version: '125',
  permissions: ['debugger', 'offscreen', 'sidePanel'],
  background: { service_worker: 'worker.js' },
  action: { default_title: 'Profile this tab' },
  icons: Object.fromEntries(ICON_SIZES.map((size) => [size, `icon-${size}.png`])),
  // So the browser itself sees to it that nothing is sent anywhere.
  content_security_policy: {
    extension_pages: "default-src 'self'; img-src 'self' data:; connect-src 'none'",
  },
}

await mkdir(FOLDER, { recursive: true })
const files = {
  'manifest.json': JSON.stringify(manifest, null, 2),
  'panel.html': page('panel', true),
  'report.html': page('report', true),
  'recorder.html': page('recorder', false),
  ...Object.fromEntries(ICON_SIZES.map((size) => [`icon-${size}.png`, icon(size)])),
}
for (const [name, content] of Object.entries(files)) await writeFile(`${FOLDER}/${name}`, content)
