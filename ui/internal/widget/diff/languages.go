package diff

// These rules stand in for chroma's package of lexers, which would read all its
// grammars at every start of the binary, a hook's too. They are constants, and cost
// nothing until a file needs them. A hunk may begin anywhere, so they have no states.

const (
	// A line that starts with a star is taken for the middle of a comment that began above the hunk.
	slashComments = `//.*|/\*[\s\S]*?(?:\*/|\z)|(?<=^ +)\*(?:[ /].*|$)`
	hashComments  = `(?<!\S)#.*`
	tagComments   = `<!--[\s\S]*?(?:-->|\z)`

	doubleQuoted = `"(?>[^"\\\n]+|\\.)*"?`
	singleQuoted = `(?<!\w)'(?>[^'\\\n]+|\\.)*'?`
	quoted       = doubleQuoted + "|" + singleQuoted
	character    = `'(?:\\.\w{0,8}|[^'\\\n])'`
	// Without its end in sight, a quote that spans lines may as well be an end itself.
	backQuoted   = "`[^`]*`"
	tripleQuoted = `"""(?:[\s\S]*?""")?`

	typeNames   = `[A-Z]+[a-z]\w*(?<!None|True|False)\b`
	annotations = `@\w+`
	variables   = `\$\w+|\$\{[^}\n]{0,80}\}`

	branches = "if else for while do switch case default break continue return "
	classes  = "class interface enum extends implements new this super static public private protected abstract final try catch finally throw import "
	cTypes   = "void bool char short int long float double "
	shell    = "if then elif else fi for while until do done case esac in function return exit export local readonly set source "
)

var languages = [...]language{
	{
		files: ".go go.mod go.work", comments: slashComments, literals: doubleQuoted + "|" + character + "|" + backQuoted,
		names:    `(?:any|bool|byte|error|float32|float64|rune|string|u?int(?:8|16|32|64)?)\b`,
		keywords: branches + "chan const defer fallthrough func go goto import interface map package range select struct type var",
	},
	{
		files: ".py .pyi .bzl .star", comments: `#.*`, names: annotations + "|" + typeNames,
		literals: `[bfrBFR]{0,2}(?:` + tripleQuoted + `|'''(?:[\s\S]*?''')?|` + doubleQuoted + `|'(?>[^'\\\n]+|\\.)*'?)`,
		keywords: "and as assert async await break class continue def del elif else except finally for from global if import in is " +
			"lambda nonlocal not or pass raise return try while with yield",
	},
	{
		files: ".js .jsx .mjs .cjs .ts .tsx .mts .cts .vue .svelte .astro", comments: slashComments + "|" + tagComments,
		names: typeNames + `|(?:boolean|number|string|unknown)\b|(?<=</|(?<!\w)<)[a-z][\w-]*`, literals: quoted + "|" + backQuoted + `|undefined\b`,
		keywords: branches + classes + "as async await const declare delete export from function in instanceof let of readonly type typeof var void yield",
	},
	{
		files: ".rs", comments: slashComments, literals: doubleQuoted + "|" + character,
		names: typeNames + `|(?>\w+)!(?!=)|(?:bool|str|[iuf](?:8|16|32|64|128|size))\b`,
		keywords: "as async await break const continue crate dyn else enum extern fn for if impl in let loop match mod move mut pub ref " +
			"return self static struct super trait type unsafe use where while",
	},
	{
		files: ".c .h .cc .cpp .cxx .hh .hpp .m .mm .cu", comments: slashComments, names: `# *[a-z]+`, literals: doubleQuoted + "|" + character,
		keywords: branches + classes + cTypes + "auto const constexpr delete extern goto inline namespace nullptr operator override signed " +
			"sizeof struct template typedef typename union unsigned using virtual volatile",
	},
	{
		files: ".java .cs .dart .groovy .gradle", comments: slashComments, names: annotations + "|" + typeNames, literals: tripleQuoted + "|" + quoted,
		keywords: branches + classes + cTypes + "async await boolean byte const foreach in instanceof internal is namespace override package " +
			"readonly record sealed string struct synchronized throws using var virtual",
	},
	{
		files: ".kt .kts .scala .swift", comments: slashComments, names: annotations + "|" + typeNames,
		literals: tripleQuoted + "|" + doubleQuoted + "|" + character,
		keywords: branches + classes + "as async await def defer extension fun func guard in init internal is let match object override " +
			"package protocol sealed self struct suspend throws trait val var when",
	},
	{
		files: ".zig", comments: `//.*`, names: annotations + "|" + typeNames, literals: doubleQuoted + "|" + character + `|\\\\.*`,
		keywords: branches + "and catch comptime const defer enum errdefer error fn or orelse pub struct test try union var",
	},
	{
		files: ".php", comments: slashComments + "|" + hashComments, names: variables + "|" + typeNames, literals: quoted,
		keywords: branches + classes + "as const echo elseif fn foreach function instanceof match namespace readonly trait use",
	},
	{
		files: ".rb .rake gemfile rakefile", comments: hashComments, names: annotations + "|" + typeNames, literals: quoted + `|(?<![:\w]):\w+`,
		keywords: "and begin break case class def do else elsif end ensure for if in module next not or raise require rescue return self " +
			"super then unless until when while yield",
	},
	{
		files: ".ex .exs", comments: hashComments, names: annotations + "|" + typeNames, literals: tripleQuoted + "|" + quoted + `|(?<![:\w]):\w+`,
		keywords: "alias and case cond def defmacro defmodule defp defstruct do else end fn for if import in not or receive require rescue " +
			"try unless use when with",
	},
	{
		files: ".lua", comments: `--\[\[[\s\S]*?(?:\]\]|\z)|--.*`, literals: quoted,
		keywords: "and break do else elseif end for function goto if in local not or repeat return then until while",
	},
	{
		files: ".hs .elm", comments: `\{-[\s\S]*?(?:-\}|\z)|--.*`, names: typeNames, literals: doubleQuoted + "|" + character,
		keywords: "case class data deriving do else if import in instance let module newtype of qualified then type where",
	},
	{
		files: ".sh .bash .zsh .bashrc .zshrc .profile .envrc", comments: hashComments, names: variables, literals: quoted, keywords: shell,
	},
	{
		files: "makefile gnumakefile .mk justfile", comments: hashComments, names: `^[\w./%-]+(?=:)|\$\(\w+\)|` + variables, literals: quoted,
		keywords: "define else endef endif export ifdef ifeq ifndef ifneq include",
	},
	{
		files: "dockerfile containerfile .dockerfile", comments: hashComments, names: variables, literals: quoted,
		keywords: "ADD ARG AS CMD COPY ENTRYPOINT ENV EXPOSE FROM HEALTHCHECK LABEL RUN SHELL USER VOLUME WORKDIR",
	},
	{
		files: ".sql", comments: `--.*|/\*[\s\S]*?(?:\*/|\z)`, literals: singleQuoted, anyCase: true,
		keywords: "add all alter and as begin by case column commit constraint create default delete distinct drop else end exists foreign " +
			"from group having if in index inner insert into is join key left like limit not on or order primary references returning " +
			"select set table then union unique update values view when where with",
	},
	{
		files: ".proto .graphql .gql .prisma", comments: slashComments + "|" + hashComments, names: typeNames, literals: tripleQuoted + "|" + doubleQuoted,
		keywords: "enum fragment import input interface message model mutation oneof option optional package query repeated returns rpc service type",
	},
	{
		files: ".tf .hcl .nix", comments: slashComments + "|" + hashComments, names: `(?<=^ *)[\w.-]+(?= *=)`, literals: doubleQuoted,
		keywords: "data else for if in inherit let locals module output provider resource then variable with",
	},
	{files: ".json .jsonc .jsonl .json5", comments: slashComments, names: doubleQuoted + `(?=:)`, literals: doubleQuoted},
	{files: ".yaml .yml", comments: hashComments, names: `(?<=^[ -]*)\w[\w./-]*(?=:(?: |$))`, literals: quoted},
	{
		files: ".toml .ini .cfg .conf .properties .env .editorconfig .gitignore", comments: hashComments + `|^;.*`,
		names: `^\[.*\]|(?<=^ *)[\w.-]+(?= *=)`, literals: tripleQuoted + "|" + quoted,
	},
	{files: ".css .scss .less", comments: `/\*[\s\S]*?(?:\*/|\z)`, names: `(?<=^ +)[\w-]+(?=: )|@[\w-]+`, literals: quoted + `|#[0-9a-fA-F]{3,8}\b`},
	{files: ".html .htm .xml .svg .plist .csproj", comments: tagComments, names: `</?[\w:.-]+|/?>`, literals: `(?<==)(?:` + quoted + `)`, isProse: true},
	{files: ".md .mdx .markdown", comments: tagComments, names: `^#+ .*`, literals: "^```.*|`[^`\\n]+`", isProse: true},
}
