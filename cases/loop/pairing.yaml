# Each call is one assistant message. docs/loops.md lists the kinds of block.
format: 1
defaults: {tools: [loop], contract: pairing, source: HTC}
cases:
  - id: pairing/one-call
    title: One call gets one result, in the next message and ahead of any text.
    each:
      alone: {calls: [{blocks: [short]}]}
      after-text: {calls: [{blocks: [text, short]}]}
      before-text: {calls: [{blocks: [short, text]}]}

  - id: pairing/parallel
    title: Each call of a message gets its own result.
    source: PAR
    each:
      two: {calls: [{blocks: [short, short]}]}
      among-text: {calls: [{blocks: [text, short, text, short, short]}]}
      slow-first: {calls: [{blocks: [slow, short, short]}]}

  - id: pairing/many
    title: Calls beyond any limit on parallel work still get a result.
    source: PAR
    calls:
      - blocks: [short, short, short, short, short, short, short, short, short, short, short, short,
                 short, short, short, short, short, short, short, short, short, short, short, short]

  - id: pairing/same-input
    title: Two calls with the same input are two calls.
    source: PAR
    calls: [{blocks: [short, twin]}]

  - id: pairing/failure
    title: A call that fails gets a result, and so do those around it.
    source: PAR
    each:
      alone: {calls: [{blocks: [failing]}]}
      first: {calls: [{blocks: [failing, short, short]}]}
      middle: {calls: [{blocks: [short, failing, short]}]}
      last: {calls: [{blocks: [short, short, failing]}]}
      all: {calls: [{blocks: [failing, failing]}]}
      then-success: {calls: [{blocks: [failing]}, {blocks: [short]}]}

  - id: pairing/unknown-tool
    title: A call to a tool that the application does not have gets an error result.
    given: {tools: first}
    each:
      first: {calls: [{blocks: [unknown, short, failing]}]}
      last: {calls: [{blocks: [failing, unknown]}]}

  - id: pairing/empty-output
    title: A call with no output still gets a result.
    each:
      alone: {calls: [{blocks: [empty]}]}
      among-others: {calls: [{blocks: [short, empty, short]}]}

  - id: pairing/huge-output
    title: A call with a huge output gets one result, and crowds out no other.
    each:
      alone: {calls: [{blocks: [huge]}]}
      among-others: {calls: [{blocks: [short, huge, short]}]}

  - id: pairing/odd-output
    title: Quotes, backslashes and emoji in an output leave the request readable.
    calls: [{blocks: [odd]}]

  - id: pairing/several-turns
    title: Each message gets the results of its own calls, and no earlier ones.
    given: {tools: first}
    calls: [{blocks: [short, short]}, {blocks: [short]}]

  - id: pairing/server-tool
    title: The API answers its own tools, so their blocks get no result.
    source: STOP
    given: {tools: first}
    calls: [{blocks: [server-tool, text, short]}]

  - id: pairing/pending-server-tool
    title: While a server tool has yet to run, only the client's results are sent.
    source: STOP
    given: {tools: first}
    calls: [{blocks: [pending-server-tool, short]}]

  - id: pairing/thinking
    title: Thinking blocks go back as they came.
    source: troubleshooting-tool-use
    given: {tools: first}
    each:
      plain: {calls: [{blocks: [thinking, text, short]}]}
      redacted: {calls: [{blocks: [redacted-thinking, thinking, short]}]}

  - id: pairing/max-tokens
    title: A call that max_tokens cut short is dropped or answered, never sent back without a result.
    source: STOP
    given: {tools: first, application: true}
    calls: [{blocks: [text, short, short], stop: max_tokens}]

  - id: pairing/pause-turn
    title: A paused turn is sent back as it is, with nothing after it.
    source: STOP
    given: {tools: first, application: true}
    calls: [{blocks: [text, pending-server-tool], stop: pause_turn}]

  - id: pairing/refusal
    title: A refused message leaves no unanswered call in the history.
    source: STOP
    given: {tools: first, application: true}
    calls: [{blocks: [text, short], stop: refusal}]

  - id: pairing/long-conversation
    title: Trimming a long history keeps each call and its result together.
    source: https://github.com/openclaw/openclaw/pull/16095
    given: {tools: first, application: true}
    calls: [{blocks: [text, page, short], repeat: 8}, {blocks: [page], repeat: 96}]
