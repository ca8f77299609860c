// `attach(page)` as it is built, on Playwright's pages.
import { chromium } from 'playwright-core'
import { findBrowser, SOFTWARE_FLAGS } from '../../lib/node/index.js'
import { testAttach, useWarnings } from '../support/attach-tests.js'

useWarnings()
testAttach(async () =>
  chromium.launch({ executablePath: await findBrowser(), args: SOFTWARE_FLAGS }),
)
