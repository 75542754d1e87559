// Weighs two accounts of a text: that it is words and numbers, and that a machine drew it.

/**
 * How surprising each letter is after another within a word, in bits, less one. A row is the first
 * letter, and its digits are for a to z. test/bench/letter_pairs.ts counts them.
 */
const PAIR_BITS = [
  "94338647496232948232556659", // a
  "26452789359157359335278947", // b
  "29472782493377178452479969", // c
  "36641668178485369435368768", // d
  "36324456698342746123756469", // e
  "38662268198387267354387949", // f
  "37661843288443469236377977", // g
  "17861799297556289363499959", // h
  "44344449997341259433949594", // i
  "26561666465666266646166656", // j
  "45551656276384557525454858", // k
  "27641689288276259744469939", // l
  "14961899296547329746498979", // m
  "37322427385675468722557979", // n
  "55337659595331439244344698", // o
  "28662685397279238243487949", // p
  "55757775777575577557075777", // q
  "27441658296545269333567949", // r
  "49461683295566437731386959", // s
  "27561683197567359334476848", // t
  "43453559498232539222999899", // u
  "17690699299966499679797779", // v
  "19652793199493399237796799", // w
  "34242485288546528851766557", // x
  "64452556388533418422854855", // y
  "27760675377666367774777766", // z
].join("");
const FIRST_LETTER_BITS = Math.log2(26);
const DIGIT_BITS = Math.log2(10);

type Kind = "lower" | "upper" | "digit";
type State = Kind | "start" | "capitals";

/** How surprising each kind of character is in a name, in bits, by what comes before it. */
const KIND_BITS: Readonly<Record<State, Record<Kind, number>>> = {
  start: { lower: 1, upper: 1.5, digit: 3 },
  lower: { lower: 0.2, upper: 3, digit: 4.5 },
  upper: { lower: 0.3, upper: 2.5, digit: 5 },
  capitals: { lower: 4, upper: 0.2, digit: 4 },
  digit: { lower: 3, upper: 2, digit: 0.7 },
};

function kindOf(character: string): Kind {
  if (character <= "9") return "digit";
  return character <= "Z" ? "upper" : "lower";
}

function placeInAlphabet(letter: string): number {
  return (letter.charCodeAt(0) | 32) - 97;
}

function bitsAsWords(part: string): number {
  let bits = 0;
  let state: State = "start";
  let last = "";
  for (const character of part) {
    const kind = kindOf(character);
    const startsWord = state === "start" || state === "digit" ||
      (state === "lower" && kind === "upper");
    bits += KIND_BITS[state][kind];
    if (kind === "digit") bits += DIGIT_BITS;
    else if (startsWord) bits += FIRST_LETTER_BITS;
    else bits += 1 + Number(PAIR_BITS[placeInAlphabet(last) * 26 + placeInAlphabet(character)]);
    const followsCapital: boolean = state === "upper" || state === "capitals";
    state = kind === "upper" && followsCapital ? "capitals" : kind;
    last = character;
  }
  return bits;
}

function alphabetSize(text: string): number {
  if (/^[\da-f]+$|^[\dA-F]+$/.test(text)) return 16;
  return /[a-z]/.test(text) && /[A-Z]/.test(text) ? 62 : 36;
}

/** How much likelier a value's letters and digits are as a random draw than as words, in bits. */
export function bitsForChance(value: string): number {
  const parts = value.match(/[A-Za-z\d]+/g) ?? [];
  const all = parts.join("");
  const asWords = parts.reduce((bits, part) => bits + bitsAsWords(part), 0);
  return asWords - all.length * Math.log2(alphabetSize(all));
}
