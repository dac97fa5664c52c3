// What the editor suggests: the keys that fit the place, the built-in functions, and the model's own names.

import type { CompletionContext, CompletionResult } from "@codemirror/autocomplete";
import { syntaxTree } from "@codemirror/language";
import type { EditorState } from "@codemirror/state";
import type { Vocabulary } from "./engine";

/** The sections whose keys are names. */
const DECLARING = ["enums", "params", "variables", "define", "state", "choose", "travellers", "travelers"];

/** The keys around the end of this text, the innermost first. */
function enclosingKeys(before: string): string[] {
  const lines = before.split("\n");
  const last = lines.pop()!;
  const keys = [...last.matchAll(/(\w+): *\{/g)].map((match) => match[1]).reverse();
  let depth = last.search(/[^ ]|$/);
  for (const line of lines.reverse()) {
    const [, indent, key] = line.match(/^([ -]*)([^#:]+):/) ?? [];
    if (key === undefined || indent.length >= depth) continue;
    keys.push(key);
    depth = indent.length;
  }
  return keys;
}

/** They are taken from the editor's own parse, which a half-typed line does not stop. */
function ownNames(state: EditorState): string[] {
  const names = new Set<string>();
  const keys: string[] = [];
  const word = ({ from, to }: { from: number; to: number }) => state.sliceDoc(from, to).match(/^["']?([\p{L}_][\p{L}\d_]*)/u)?.[1] ?? "";
  syntaxTree(state).iterate({
    enter(node) {
      if (node.name === "Pair") {
        const key = word(node);
        if (DECLARING.includes(keys.at(-1)!)) names.add(key);
        keys.push(key);
      } else if (node.name === "Item" && keys.length === 2 && keys[0] === "enums") names.add(word(node));
    },
    leave: (node) => void (node.name === "Pair" && keys.pop()),
  });
  return [...names].filter(Boolean);
}

export function completions({ keys, functions }: Vocabulary, context: CompletionContext): CompletionResult | null {
  const word = context.matchBefore(/[A-Za-z_]\w*/) ?? (context.explicit ? { from: context.pos } : null);
  if (!word) return null;
  const before = context.state.sliceDoc(0, word.from);
  const line = before.slice(before.lastIndexOf("\n") + 1);
  const around = enclosingKeys(before);
  if (/(^| )#/.test(line)) return null;
  const isKey = /^ *$|\{([^{}[\]()]*,)? *$/.test(line);
  const own = around.length === 0 ? (keys[""] ?? []) : (keys[around.find((key) => Object.hasOwn(keys, key)) ?? "none"] ?? []);
  const names = () => ownNames(context.state).map((label) => ({ label, boost: 1 }));
  const options = isKey ? own.map((label) => ({ label, apply: `${label}: ` })) : [...names(), ...functions.map((label) => ({ label, apply: `${label}(` }))];
  return { from: word.from, options, validFor: /^\w*$/ };
}
