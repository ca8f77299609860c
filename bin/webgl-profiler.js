#!/usr/bin/env node
import('../dist/cli/main.mjs').then(({ main }) => main(process.argv))
