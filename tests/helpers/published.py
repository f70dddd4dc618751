"""A built site on a plain file server, and a student's browser on it."""

import json
import subprocess
import sys
from contextlib import contextmanager
from urllib.parse import quote, urljoin

import nbformat

from browser import NOTEBOOK, PATIENCE, Lab

MILLISECONDS = 5 * PATIENCE * 1000  # Python starts slowly in a browser
# Without a graphics card, drawing them takes much of the processor.
NO_SPINNERS = """{
    const sheet = new CSSStyleSheet();
    sheet.replaceSync("* { animation: none !important }");
    document.adoptedStyleSheets.push(sheet);
}"""


@contextmanager
def plain_server(folder):
    """Python's own server, which sends no special headers. Yields its address."""
    command = [sys.executable, "-u", "-m", "http.server", "0", "--bind", "127.0.0.1"]
    quiet = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, cwd=folder, text=True, **quiet) as server:
        try:
            yield server.stdout.readline().partition("(")[2].partition("/)")[0]
        finally:
            server.terminate()


@contextmanager
def visit(browser, address, **options):
    """A new computer on the site's front page. A request to any other host is a failure."""
    context = browser.new_context(viewport={"width": 1280, "height": 720}, **options)
    context.set_default_timeout(MILLISECONDS)
    context.add_init_script(NO_SPINNERS)
    try:
        yield (visitor := Visitor(context.new_page(), address))
    finally:
        context.close()
    own = (urljoin(address, "/"), "blob:", "data:")
    assert [url for url in visitor.requests if not url.startswith(own)] == []


class Visitor(Lab):
    def __init__(self, page, address):
        self.page, self.address = page, address
        self.requests = []  # those of the page's workers too
        page.context.on("request", lambda request: self.requests.append(request.url))
        page.on("dialog", lambda leaving: leaving.accept())
        page.goto(f"{address}/")

    def command(self, name, **arguments):
        """As in `Lab`, but with a time limit: a crashed kernel never answers."""
        script = """([name, args, limit]) => Promise.race([
            window.jupyterapp.commands.execute(name, args).then(() => null),
            new Promise((_, fail) => setTimeout(fail, limit, `${name} did not end`)),
        ])"""
        self.page.evaluate(script, [name, arguments, MILLISECONDS])

    def enter(self, path=None):
        """Load the workspace again: on this notebook, or with none open."""
        query = f"?path={quote(path)}" if path else ""
        self.page.goto(f"{self.address}/jupyter/lab/index.html{query}")
        self.page.get_by_role("button", name="Download my work").click(trial=True)
        if path:
            self.wait_for(path)

    def open(self, path, kernel=True):
        """Go on to another notebook. The last is closed, so that it uses no more memory."""
        self.close()
        self.command("docmanager:open", path=path, kernelPreference={"shouldStart": kernel})
        if kernel:
            self.wait_for(path)
        else:
            self.page.evaluate(f"{NOTEBOOK}.context.ready")

    def close(self):
        self.page.evaluate(
            """async () => {
                for (const widget of [...jupyterapp.shell.widgets('main')]) widget.dispose();
                await jupyterapp.serviceManager.sessions.shutdownAll();
            }"""
        )

    def start(self, cell):
        """Run a cell with the keys, without waiting for its end."""
        self.cell(cell).locator(".cm-content").click()
        self.page.keyboard.press("ControlOrMeta+Enter")

    def second_tab(self):
        return Visitor(self.page.context.new_page(), self.address)

    def keys(self, cell, text):
        """Type at the end of a cell, key by key."""
        self.cell(cell).locator(".cm-content").click()
        self.page.keyboard.press("ControlOrMeta+End")
        self.page.keyboard.type(text)

    def stored(self, path):
        """A file as the browser has stored it, in JSON."""
        script = "path => jupyterapp.serviceManager.contents.get(path, {content: true})"
        return json.dumps(self.page.evaluate(script, path)["content"], ensure_ascii=False)

    def rename(self, path, name):
        """Rename a file with F2, in the list of files."""
        folder, _, old = path.rpartition("/")
        self.command("filebrowser:go-to-path", path=f"/{folder}")
        self.page.locator(".jp-DirListing-item").filter(has_text=old).click()
        self.page.keyboard.press("F2")
        self.page.locator(".jp-DirListing-editor").fill(name)
        self.page.keyboard.press("Enter")

    def back_up(self, folder):
        return self.download(self.page.get_by_role("button", name="Download my work"), folder)

    def put(self, cell, text):
        """Replace a cell's text at once. Unlike `type`, this reaches a cell of Markdown too."""
        script = f"([i, text]) => {NOTEBOOK}.content.widgets[i].model.sharedModel.setSource(text)"
        self.page.evaluate(script, [self.index(cell), text])

    def run_to_the_end(self):
        """Run all cells, none of which may fail, and return the notebook."""
        self.run_all()
        notebook = nbformat.reads(self.page.evaluate(f"{NOTEBOOK}.model.toString()"), 4)
        for cell in notebook.cells:
            for output in cell.get("outputs", []):
                assert output.output_type != "error" and output.get("name") != "stderr", output
            assert cell.get("execution_count", 1) or not cell.source.strip(), cell.source
        return notebook

    def wait_for(self, path):
        self.page.wait_for_function(
            f"""path => window.jupyterapp && {NOTEBOOK}?.context?.path === path
                && {NOTEBOOK}.context.isReady
                && {NOTEBOOK}.sessionContext.session?.kernel?.status === 'idle'""",
            arg=path,
            polling=100,
        )

    def source(self, cell):
        script = f"index => {NOTEBOOK}.content.widgets[index].model.sharedModel.source"
        return self.page.evaluate(script, self.index(cell))

    def download(self, control, folder):
        """Click a link or a button, and return the path of the file that it gives."""
        with self.page.expect_download() as download:
            control.click()
        path = folder / download.value.suggested_filename
        download.value.save_as(path)
        return path

    def bring_back(self, path):
        """Returns what the bar then says."""
        button = self.page.get_by_role("button", name="Bring work back")
        with self.page.expect_file_chooser() as chooser:
            button.click()
        chooser.value.set_files(path)
        button.click(trial=True)  # waits until it is enabled again
        return self.page.locator("#course-bar [role=status]").inner_text()
