// Finds a banner that asks for consent to cookies.

/** @returns {{text: string, controls: Control[]}[]} What floats over the page, or is named after consent, and has buttons. */
api.banners = () => {
  const named = ["cookie", "consent", "gdpr", "privacy", "cmp"].map((word) => `[id*=${word} i], [class*=${word} i]`);
  return [...document.querySelectorAll(`dialog, [role=dialog], [role=alertdialog], [role=region], ${named}`)]
    .filter((box) => box !== document.body && box !== document.documentElement && visible(box) && !box.querySelector("main, table, [role=grid], input[type=password]"))
    .slice(0, 20)
    .map((box) => ({ text: textsOf(box).join(" ").slice(0, 2000), controls: controlsIn(box).slice(0, 20).map((control) => describe(control)) }))
    .filter((banner) => banner.controls.length);
};
