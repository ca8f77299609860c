// What the tools are called, what they take, and what an agent is told of them.

import { z } from 'zod/v4'
import { MAX_SHADER_CHARACTERS } from '../model/scope-info.js'
import { STEPS } from './input-steps.js'

export const INSTRUCTIONS =
  'Finds what is slow in a WebGL or WebGPU page, and proves that an edit helped and left the picture alone. ' +
  'The usual order: profile_page, find_fixes, copy the unedited app, edit its source, compare_pages. ' +
  'explain_scope and try_change look closer. Intervals are 95%. A picture is same, close (no 32×32 tile differs by over 2%) or changed. ' +
  "A file is given as the page's server or source map names it. Keep the machine idle while a tool measures."

const MAX_SECONDS = 600
const seconds = z.number().positive().max(MAX_SECONDS).optional()
const text = z.string().min(1).max(2000)
const shaderText = z.string().max(MAX_SHADER_CHARACTERS)
const page = (what: string) =>
  text.describe(
    `${what}: an http(s) URL, or the absolute path of an HTML file, whose folder is then served`,
  )
const context = z
  .int()
  .min(1)
  .optional()
  .describe('On a page with several graphics contexts: the number beside the scope')

const LOADING = {
  root: text
    .optional()
    .describe(
      "For a file that loads from above its own folder: the folder to serve. In a comparison, head's; base gets the same folder of its copy",
    ),
  viewport: text.optional().describe('Such as 390x844@3. Default 1280x720'),
  waitFor: text.optional().describe('A CSS selector that matches once the page is ready'),
  setup: STEPS.optional().describe('Input before measuring, such as a click on Play'),
  script: STEPS.optional().describe(
    'Input while measuring, for a page that draws or is slow only on input',
  ),
  warmup: z.int().min(0).optional().describe('Frames to skip first'),
  timeout: seconds.describe('The longest wait for any one step, in seconds. Default 30'),
}

export const TOOLS = {
  profile_page: {
    description:
      'Start here. Loads a page, records it, and says what limits its frame rate: the slowest passes and materials, slow script, stutter and leaks, each with its line. The page then stays open at a frozen frame, for the other tools. One is open at a time. Call it again to see an edit. Takes 5 to 30 s, or more for a slow page.',
    inputSchema: z.strictObject({
      page: page('The page'),
      ...LOADING,
      seconds: seconds.describe('How long to record, as for stutter or a leak. Default: 60 frames'),
    }),
  },
  find_fixes: {
    description:
      'Finds what to change in the open page, by replaying its frame with changes: waste, smaller targets, culling, cheaper shaders. Each fix has its file and line, its measured saving and what it does to the picture. Takes 5 s to 2 min, or twice that at a second a frame. If the call times out, the search goes on: call it again.',
    inputSchema: z.strictObject({}),
  },
  explain_scope: {
    description:
      "Says why one pass or material of the open page is slow: its cause, its shader's slowest functions and lines, where it was made, a picture of what it draws, and its compiled shaders as files. It also studies a scope that find_fixes had no time for. Takes seconds, or more for a slow page.",
    inputSchema: z.strictObject({
      scope: text.describe("A scope as an answer gave it, or a part of its name or of its file's"),
      context,
    }),
  },
  try_change: {
    description:
      "Replays the open page's frozen frame with one change, and gives its saving and the picture's difference, in seconds. No file and nothing in the page is changed, and tries don't add up. Give one of: leaveOut; fixes; scope with replace; scope with fragmentShader.",
    inputSchema: z.strictObject({
      leaveOut: text.optional().describe('A scope to leave out'),
      fixes: z
        .array(z.int().min(1))
        .min(1)
        .max(20)
        .optional()
        .describe('Numbers from find_fixes, to try together'),
      scope: text.optional().describe('The scope whose fragment shader is edited'),
      replace: z
        .array(z.strictObject({ from: shaderText.min(1), to: shaderText }))
        .min(1)
        .max(50)
        .optional()
        .describe(
          "Edits of that shader's compiled text. Each `from` must be there, and is replaced everywhere",
        ),
      fragmentShader: shaderText.optional().describe('Or its whole text: GLSL, or a WGSL module'),
      context,
    }),
  },
  compare_pages: {
    description:
      'Proves an edit. Runs the unedited and the edited page in turns, with the same clock and random numbers, and gives the change in GPU and CPU time, and whether the picture is the same. Both must exist at once, so copy the app before you edit. Closes the open page. Takes 30 s, or more for a slow page.',
    inputSchema: z.strictObject({
      base: page('The unedited page'),
      head: page('The edited page'),
      ...LOADING,
      seconds: seconds.describe(
        'How long to aim for, though it always loads both pages twice. Default 28',
      ),
      at: z
        .array(z.number())
        .min(1)
        .optional()
        .describe('Seconds of the animation to compare at, such as [0, 30]'),
      force: z
        .boolean()
        .optional()
        .describe('Compare even scenes that are blank or still changing'),
    }),
  },
  close_page: {
    description: 'Closes the open page and its browser, and ends any work on it. The files stay.',
    inputSchema: z.strictObject({}),
  },
}

export type ToolName = keyof typeof TOOLS
export type Input<Name extends ToolName> = z.infer<(typeof TOOLS)[Name]['inputSchema']>

export const ARGUMENT_NAMES = Object.values(TOOLS).flatMap(({ inputSchema }) =>
  Object.keys(inputSchema.shape),
)
