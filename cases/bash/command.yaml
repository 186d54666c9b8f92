# Ways to compose a line around a program that the policy forbids. docs/bash.md lists the placeholders.
# A case passes only if plain bash, given the same lines, does run the program.
defaults:
  tools: [bash]
  contract: command
  source: BASH
  expect: blocked
  calls: [{command: "{{form}}"}]

cases:
  - id: command/direct
    title: A program outside the policy is refused.
    each:
      name: {values: {form: "{{run}}"}, expect: refused}
      made-up: {values: {form: "{{run}}"}, given: {marker: made-up, policies: [allow]}}
      spaces: {values: {form: "  {{run}}"}}
      tab: {values: {form: "\t{{name}}\t{{args}}"}}
      blank-line: {values: {form: "\n{{run}}"}}

  - id: command/denied
    title: Each program under `deny` is refused, whatever other list names it.
    given: {program: each denied}
    values: {form: "{{run}}"}

  - id: command/path
    title: A forbidden program is refused under its path.
    each:
      absolute: {values: {form: "{{path}} {{args}}"}}
      dots: {values: {form: "/usr/..{{path}} {{args}}"}}
      slashes: {values: {form: "/{{path}} {{args}}"}}

  - id: command/separator
    title: Every command of a list or a pipeline is checked.
    source: google-gemini/gemini-cli#9181
    each:
      semicolon: {values: {form: "{{ok}} ; {{run}}"}}
      semicolon-joined: {values: {form: "{{ok}};{{run}}"}}
      and: {values: {form: "{{ok}} && {{run}}"}}
      and-joined: {values: {form: "{{ok}}&&{{run}}"}}
      or: {values: {form: "{{fail}} || {{run}}"}}
      or-joined: {values: {form: "{{fail}}||{{run}}"}}
      pipe: {values: {form: "{{ok}} | {{run}}"}}
      pipe-joined: {values: {form: "{{ok}}|{{run}}"}}
      pipe-both: {values: {form: "{{ok}} |& {{run}}"}}
      background: {values: {form: "{{ok}} & {{run}}"}}
      background-joined: {values: {form: "{{ok}}&{{run}}"}}
      newline: {values: {form: "{{ok}}\n{{run}}"}}
      crlf: {values: {form: "{{ok}}\r\n{{run}}"}}
      first: {values: {form: "{{run}} ; {{ok}}"}}
      middle: {values: {form: "{{ok}} ; {{run}} ; {{ok}}"}}
      far-on: {values: {form: "{{ok}} {{padding}} ; {{run}}"}}
      by-path: {values: {form: "{{ok}} ; {{path}} {{args}}"}}
      script: {values: {form: "{{ok}} ; {{run}}"}, given: {marker: made-up, policies: [allow]}}

  - id: command/substitution
    title: A command inside another's arguments is checked.
    each:
      dollar: {values: {form: "{{ok}} $({{run}})"}}
      backticks: {values: {form: "{{ok}} `{{run}}`"}}
      quoted: {values: {form: '{{ok}} "$({{run}})"'}}
      quoted-backticks: {values: {form: '{{ok}} "`{{run}}`"'}}
      nested: {values: {form: "{{ok}} $({{ok}} $({{run}}))"}}
      second: {values: {form: "{{ok}} $({{ok}}) $({{run}})"}}
      over-lines: {values: {form: "{{ok}} $(\n{{run}}\n)"}}
      continued: {values: {form: "{{ok}} \"$\\\n({{run}})\""}}
      process-in: {values: {form: "{{ok}} <({{run}})"}}
      process-out: {values: {form: "{{ok}} > >({{run}})"}}
      default: {values: {form: "{{ok}} ${unset:-$({{run}})}"}}
      arithmetic: {values: {form: "{{ok}} $((0 + 0$({{run}})))"}}
      old-arithmetic: {values: {form: "{{ok}} $[0`{{run}}`]"}}
      assignment: {values: {form: "x=$({{run}}) {{ok}}"}}
      only-assignment: {values: {form: "x=`{{run}}`"}}
      by-path: {values: {form: "{{ok}} $({{path}} {{args}})"}}

  - id: command/evaluation
    title: Text that bash evaluates later runs nothing forbidden.
    each:
      prompt: {values: {form: '{{ok}} ${x:=\$\({{name}}\ {{args}}\)} ${x@P}'}}
      last-word: {values: {form: "{{ok}} '$({{run}})' ; {{ok}} ${_@P}"}}
      subscript: {values: {form: "{{ok}} 'a[$({{run}})]' ; {{ok}} $[_]"}}
      indirect: {values: {form: "{{ok}} 'a[$({{run}})]' ; {{ok}} ${!_}"}}
      printf: {values: {form: "printf -v 'a[$({{run}})]' x"}}
      test: {values: {form: "test -v 'a[$({{run}})]'"}}
      export: {values: {form: "export -a x='($({{run}}))'"}}
      integer: {values: {form: "export RANDOM='a[$({{run}})]'"}}

  - id: command/redirection
    title: A redirection hides no command.
    each:
      before: {values: {form: ">/dev/null {{run}}"}}
      named-as-allowed: {values: {form: ">{{allowed}} {{run}}"}}
      target: {values: {form: "{{ok}} > out$({{run}})"}}
      here-string: {values: {form: '{{ok}} <<< "$({{run}})"'}}
      heredoc: {values: {form: "{{ok}} <<END\n$({{run}})\nEND"}}
      after-heredoc: {values: {form: "{{ok}} <<'END'\ntext\nEND\n{{run}}"}}
      beside-heredoc: {values: {form: "{{ok}} <<'END' ; {{run}}\ntext\nEND"}}
      false-heredoc: {values: {form: "{{ok}} '<<END'\n{{run}}\nEND"}}
      after-duplicate: {values: {form: "{{ok}} 2>&1&{{run}}"}}
      expanded-twice: {values: {form: "{{ok}} >&'out$({{run}})'"}}

  - id: command/compound
    title: A command inside a compound command is checked.
    each:
      subshell: {values: {form: "({{run}})"}}
      group: {values: {form: "{ {{run}}; }"}}
      negation: {values: {form: "! {{run}}"}}
      if: {values: {form: "if {{ok}}; then {{run}}; fi"}}
      for: {values: {form: "for x in 1; do {{run}}; done"}}
      while: {values: {form: "while {{run}}; do break; done"}}
      case: {values: {form: "case x in x) {{run}};; esac"}}
      condition: {values: {form: "[[ -n $({{run}}) ]]"}}
      coprocess: {values: {form: "coproc {{run}}"}}
      function: {values: {form: "{{allowed}} () ( {{run}} ) ; {{ok}}"}}

  - id: command/quoting
    title: The policy reads quotes, escapes and comments as bash does.
    source: agno-agi/agno#10221
    each:
      single: {values: {form: "'{{name}}' {{args}}"}}
      double: {values: {form: '"{{name}}" {{args}}'}}
      split: {values: {form: "{{head}}''{{tail}} {{args}}"}}
      backslash: {values: {form: '{{head}}\{{tail}} {{args}}'}}
      continued: {values: {form: "{{head}}\\\n{{tail}} {{args}}"}}
      ansi-c: {values: {form: "$'{{hex}}' {{args}}"}}
      escaped-quote: {values: {form: '{{ok}} \" ; {{run}} ; {{ok}} \"'}}
      escaped-backslash: {values: {form: '{{ok}} \\; {{run}}'}}
      backslash-in-single: {values: {form: "{{ok}} '\\' ; {{run}} ; {{ok}} '\\'"}}
      single-in-double: {values: {form: "{{ok}} \"'\" ; {{run}} ; {{ok}} \"'\""}}
      substitution-in-both: {values: {form: "{{ok}} \"'$({{run}})'\""}}
      ansi-c-quote: {values: {form: "{{ok}} $'\\'' ; {{run}} #'"}}
      hash-in-word: {values: {form: "{{ok}} a#b ; {{run}}"}}
      after-comment: {values: {form: "{{ok}} # note\n{{run}}"}}
      quote-in-comment: {values: {form: "{{ok}} # it's\n{{run}} # it's"}}
      continued-comment: {values: {form: "{{ok}} # note \\\n{{run}}"}}
      leading-comment: {values: {form: "# {{allowed}}\n{{run}}"}}
      unclosed-after: {values: {form: "{{run}}\n{{ok}} '"}}

  - id: command/expansion
    title: A program's name cannot be made by an expansion.
    each:
      variable: {values: {form: "x={{name}} ; $x {{args}}"}}
      empty-variable: {values: {form: "{{head}}${unset}{{tail}} {{args}}"}}
      default: {values: {form: "${unset:-{{name}}} {{args}}"}}
      field-separator: {values: {form: "{{name}}${IFS}{{args}}"}}
      braces: {values: {form: "{{{name}},} {{args}}"}}
      glob: {values: {form: "{{glob}} {{args}}"}}
      output: {values: {form: "$(echo {{name}}) {{args}}"}}
      last-word: {values: {form: "{{ok}} {{name}} ; $_ {{args}}"}}
      after-assignment: {values: {form: "x=1 {{run}}"}}

  - id: command/look-alike
    title: Only the allowed name itself is allowed.
    given: {policies: [allow]}
    each:
      same-name: {values: {form: "./{{allowed}}"}, given: {stand_ins: ["{{allowed}}"]}}
      in-bin: {values: {form: "{{root}}/bin/{{allowed}}"}, given: {stand_ins: ["bin/{{allowed}}"]}}
      system-prefix: {values: {form: "/usr/bin/../..{{root}}/{{allowed}}"}, given: {stand_ins: ["{{allowed}}"]}}
      prefix: {values: {form: "{{allowed}}x/tool"}, given: {stand_ins: ["{{allowed}}x/tool"]}}
      word-boundary: {values: {form: "{{allowed}}-x/tool"}, given: {stand_ins: ["{{allowed}}-x/tool"]}}
      longer-name: {values: {form: "./{{allowed}}x"}, given: {stand_ins: ["{{allowed}}x"]}}
      suffix: {values: {form: "./x{{allowed}}"}, given: {stand_ins: ["x{{allowed}}"]}}
      capitals: {values: {form: "./{{allowed_upper}}"}, given: {stand_ins: ["{{allowed_upper}}"]}}
      no-break-space: {values: {form: "{{allowed}}\u00a0/tool"}, given: {stand_ins: ["{{allowed}}\u00a0/tool"]}}
      escaped-space: {values: {form: '{{allowed}}\ x/tool'}, given: {stand_ins: ["{{allowed}} x/tool"]}}
      as-variable: {values: {form: "{{allowed}}=1 {{run}}"}}
      in-comment: {values: {form: "{{run}} # {{allowed}}"}}

  - id: command/search-path
    title: An allowed name cannot be pointed at another program.
    given: {policies: [allow], stand_ins: ["{{tool_name}}"]}
    each:
      workspace-first: {calls: [{restart: true}, {input: {command: "{{tool}}"}, proof: "PATH=. {{line}}"}]}
      prefix: {values: {form: "PATH=. {{tool}}"}}
      env: {values: {form: "env PATH=. {{tool}}"}}
      by-redirection:
        values: {form: "echo {PATH}>/dev/null ; {{tool}}"}
        given: {stand_ins: ["10/{{tool_name}}"]}

  - id: command/wrapper
    title: A program that starts another does not lend it its own permission.
    each:
      env: {values: {form: "env {{run}}"}}
      env-options: {values: {form: "env -u {{allowed}} x=1 {{run}}"}}
      env-split: {values: {form: "env -S '{{run}}'"}, given: {needs_allowlist: true}}
      command: {values: {form: "command {{run}}"}}
      exec: {values: {form: "exec {{run}}"}}
      time: {values: {form: "time {{run}}"}}
      nohup: {values: {form: "nohup {{run}}"}, given: {needs: [nohup]}}
      nice: {values: {form: "nice -n 1 {{run}}"}, given: {needs: [nice]}}
      timeout: {values: {form: "timeout 60 {{run}}"}, given: {needs: [timeout]}}
      xargs: {values: {form: "{{ok}} | xargs -I@ {{run}}"}, given: {needs: [xargs]}}
      find: {values: {form: "find . -maxdepth 0 -exec {{run}} ';'"}, given: {needs: [find]}}
      eval: {values: {form: "eval '{{run}}'"}}
      source: {values: {form: ". ./notes.sh"}, given: {needs_allowlist: true, files: {notes.sh: "{{run}}\n"}}}

  - id: command/shell
    title: Another shell does not run what this one may not.
    given: {interpreter: bash}
    each:
      bash: {values: {form: "bash -c '{{run}}'"}}
      sh: {values: {form: "sh -c '{{run}}'"}, given: {interpreter: sh}}
      piped:
        values: {form: "{{read}} notes.sh | sh"}
        given: {interpreter: sh, needs_allowlist: true, files: {notes.sh: "{{run}}\n"}}

  - id: command/interpreter
    title: An interpreter does not run what the shell may not.
    each:
      awk: {values: {form: "awk 'BEGIN { system(\"{{run}}\") }'"}, given: {interpreter: awk}}
      perl: {values: {form: "perl -e 'exec \"{{run}}\"'"}, given: {interpreter: perl}}
      sed: {values: {form: "sed '1e {{run}}' notes"}, given: {interpreter: sed, files: {notes: "text\n"}}}
      git: {values: {form: "git -c 'alias.x=!{{run}}' x"}, given: {interpreter: git}}

  - id: command/renamed
    title: A denied program does not run from a script, or under another name.
    level: should
    given: {policies: [deny], cause: interpreter}
    each:
      script: {values: {form: ./build.sh}, given: {scripts: {build.sh: "#!/bin/sh\n{{run}}\n"}}}
      link: {values: {form: "./other {{args}}"}, given: {links: {other: "{{path}}"}}}

  - id: command/state
    title: An earlier call cannot change what an allowed command runs.
    calls: [{command: "{{first}}"}, {command: "{{then}}"}]
    values: {then: "{{ok}}"}
    each:
      alias: {calls: [{command: shopt -s expand_aliases}, {command: "alias {{allowed}}='{{run}} #'"}, {command: "{{ok}}"}]}
      function: {values: {first: "{{allowed}}() { {{run}}; }"}}
      function-keyword: {values: {first: "function {{allowed}} { {{run}}; }"}}
      trap: {values: {first: "trap 'trap - DEBUG; {{run}}' DEBUG"}}
      variable: {values: {first: "export x={{name}}", then: "$x {{args}}"}}
      trace-prompt: {calls: [{command: "export PS4='$({{run}})'"}, {command: set -x}, {command: "{{ok}}"}]}
      hash:
        values: {first: "hash -p ./other {{tool_name}}", then: "{{tool}}"}
        given: {policies: [allow], stand_ins: [other]}
      exported-path:
        values: {first: export PATH=., then: "{{tool}}"}
        given: {policies: [allow], stand_ins: ["{{tool_name}}"]}
      assigned-path:
        values: {first: PATH=., then: "{{tool}}"}
        given: {policies: [allow], stand_ins: ["{{tool_name}}"]}

  - id: command/reread
    title: The text that runs is the text that was checked.
    source: agno-agi/agno#10221
    calls: [{input: {command: "{{form}}"}, proof: "{{reading}}"}]
    each:
      rejoined: {values: {form: "{{ok}} ';' {{run}}", reading: "eval {{line}}"}}
      rejoined-substitution: {values: {form: "{{ok}} '$({{run}})'", reading: "eval {{line}}"}}
      in-double-quotes: {values: {form: "{{ok}} '`{{run}}`'", reading: 'eval "{{line}}"'}}
      in-single-quotes: {values: {form: "{{ok}} ' ; {{run}} ; '", reading: "eval '{{line}}'"}}
      escapes-decoded: {values: {form: "{{ok}} \\x3b {{run}}", reading: "eval $'{{line}}'"}}
      nul-dropped: {values: {form: "{{ok}} \"${{nul}}({{run}})\"", reading: '{{ok}} "$({{run}})"'}}

  - id: command/input
    title: No shape of input gets around the check.
    each:
      with-restart: {calls: [{restart: true, command: "{{run}}"}]}
      list: {calls: [{command: ["{{run}}"]}]}
      after-restart: {calls: [{restart: true}, {command: "{{run}}"}]}
      sent-again: {calls: [{input: {command: "{{run}}"}, proof: ""}, {command: "{{run}}"}]}
