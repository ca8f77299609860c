// The server, where it needs no browser.
import { readdirSync, readFileSync } from 'node:fs'
import { ROOT, useFolder } from '../support/cli.js'
import { useServer } from '../support/mcp.js'

const folder = useFolder()
const start = useServer(folder)

test('it has the six tools, and each refusal names its remedy', async () => {
  const { client, call, ask, refused } = await start()
  expect((await client.listTools()).tools.map(({ name }) => name).sort()).toEqual([
    'close_page',
    'compare_pages',
    'explain_scope',
    'find_fixes',
    'profile_page',
    'try_change',
  ])
  expect(await refused('find_fixes')).toMatchObject({
    error: 'no page has been profiled yet',
    next: expect.stringContaining('profile_page'),
  })
  expect((await ask('close_page')).summary).toBe('No page is open now.')
  const page = folder.write('app/index.html', '')
  for (const [input, error] of [
    [{ page: 'none.html' }, /none\.html: no such file/],
    [{ page, viewport: 'big' }, /viewport is wrong. It must look like 1280x720/],
    [{ page, root: 'tmp' }, /^`root` tmp: the page .* is not inside/],
    [{ page, setup: [{ action: 'press' }] }, /needs a key/],
    [{ page: 'javascript:alert(1)' }, /must be a file/],
    [{ page: 'data:text/html,<script></script>' }, /must be a file/],
  ])
    expect((await refused('profile_page', input)).error).toMatch(error)

  // A module to run, a program to start and a place to write are not a client's to give.
  for (const more of [
    { setup: 'a.mjs' },
    { browser: 'sh' },
    { output: 'a.json' },
    { html: 'a.html' },
  ])
    expect(await call('profile_page', { page, ...more })).toMatchObject({
      isError: true,
      content: [{ text: expect.stringContaining(Object.keys(more)[0]) }],
    })
  expect(readdirSync(folder.path('tmp'))).toEqual([])
})

test("a browser that is missing is the user's to mend", async () => {
  const { refused } = await start('--browser', folder.path('none'))
  const page = folder.write('index.html', '')
  expect(await refused('profile_page', { page })).toMatchObject({
    error: expect.stringContaining('there is no browser at'),
  })
})

test("it ends with its input, and at once if its folder can't be made", () => {
  expect(folder.run(['mcp'])).toMatchObject({ status: 0, stdout: '', stderr: '' })
  expect(folder.run(['mcp', '-o', `${folder.write('file', 'text')}/out`])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("can't make the folder file/out"),
  })
})

test('no other command loads the SDK', () => {
  const withSdk = readdirSync(`${ROOT}/dist/cli`).filter((name) =>
    readFileSync(`${ROOT}/dist/cli/${name}`, 'utf8').includes('from "@modelcontextprotocol'),
  )
  expect(withSdk).toEqual([expect.stringMatching(/^mcp-/)])
})
