// The manual as one HTML document, for the page to carry.
import { Marked } from "marked";

/** Those for programmers and maintainers stay in the repository. */
const PAGES = ["page", "players", "teachers", "authors", "counting", "rosters", "workbooks", "optimising", "tutorial", "reference", "functions", "glossary", "limits"];

const STYLE = `body { max-width: 46em; margin: auto; padding: 0 12px; font: 100%/1.5 system-ui, sans-serif; color-scheme: light dark; }
pre, table { display: block; overflow: auto; } td, th { padding: 4px 8px; text-align: left; vertical-align: top; } article { border-top: 1px solid; }`;

export function manual(textOf, notices) {
  const renderer = {
    link({ href, tokens }) {
      const [words, page] = [this.parser.parseInline(tokens), href.match(/^(\w+)\.md/)?.[1]];
      return PAGES.includes(page) ? `<a href="#${page}">${words}</a>` : words;
    },
    image: () => "",
  };
  const markdown = new Marked({ renderer });
  const contents = PAGES.map((page) => `<li><a href="#${page}">${textOf(page).match(/^# (.*)/)[1]}</a></li>`);
  const articles = PAGES.map((page) => `<article id="${page}">${markdown.parse(textOf(page))}</article>`);
  contents.push(`<li><a href="#licences">Licences</a></li>`);
  articles.push(`<article id="licences"><h1>Licences</h1><pre>${notices.replaceAll("&", "&amp;").replaceAll("<", "&lt;")}</pre></article>`);
  const head = `<meta charset="utf-8"><meta name="viewport" content="width=device-width"><title>The cmodel manual</title><style>${STYLE}</style>`;
  return `<!doctype html><html lang="en">${head}<h1>The cmodel manual</h1><ul>${contents.join("")}</ul>${articles.join("")}</html>`;
}
