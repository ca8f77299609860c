import { resolve } from 'node:path'
import { shareablePath } from '../../lib/node/shareable-name.js'

test('a path says nothing of what lies above the working folder', () => {
  const paths = ['dist/index.html', '../elsewhere/page.html'].map((path) => resolve(path))
  expect(paths.map(shareablePath)).toEqual(['dist/index.html', 'page.html'])
})
