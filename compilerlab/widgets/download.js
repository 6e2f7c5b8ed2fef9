// Asks the kernel for an archive of the working folder, and hands it to the browser.

function render({ model, el }) {
  el.innerHTML = '<button class="jupyter-button">Download all my work</button> <span role="status">Save your notebooks first.</span>';
  let isWaiting = false; // Another view of the same button must not download too.
  el.firstElementChild.addEventListener("click", () => {
    isWaiting = true;
    model.send({});
  });
  model.on("msg:custom", ({ error }, buffers) => {
    if (!isWaiting) return;
    isWaiting = false;
    if (error) return void (el.lastElementChild.textContent = error);
    const href = URL.createObjectURL(new Blob(buffers, { type: "application/zip" }));
    Object.assign(document.createElement("a"), { href, download: "compilerlab-work.zip" }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  });
}

export default { render };
