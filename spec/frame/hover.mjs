// A --script that moves the pointer over the canvas.
export default async function (page) {
  for (let move = 0; move < 60; move++) await page.mouse.move(60 + (move % 20), 70)
}
