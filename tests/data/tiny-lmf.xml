<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE LexicalResource SYSTEM "http://globalwordnet.github.io/schemas/WN-LMF-1.1.dtd">
<LexicalResource xmlns:dc="https://globalwordnet.github.io/schemas/dc/">
  <Lexicon id="tiny" label="A tiny wordnet" language="en-GB" email="" license="MIT" version="1">
    <LexicalEntry id="tiny-bank-n">
      <Lemma writtenForm="bank" partOfSpeech="n"/>
      <Sense id="tiny-bank__1.17.09.." synset="tiny-shore"/>
      <Sense id="tiny-bank-2" synset="tiny-lender" dc:identifier="bank%1:14:00::"/>
      <Sense id="tiny-bank-3" synset="tiny-battery"/>
    </LexicalEntry>
    <LexicalEntry id="tiny-cafe-n">
      <Lemma writtenForm="Caf&#233; bar" partOfSpeech="n"/>
      <Sense id="tiny-cafe-1" synset="tiny-cafe"/>
    </LexicalEntry>
    <Synset id="tiny-shore" ili="i85041" partOfSpeech="n" lexfile="noun.object">
      <Definition>the side of a river; "the edge"</Definition>
      <Example>a steep bank</Example>
    </Synset>
    <Synset id="tiny-lender" ili="i81364" partOfSpeech="n">
      <Definition>a firm that lends</Definition>
      <SynsetRelation relType="hypernym" target="tiny-cafe"/>
    </Synset>
    <Synset id="tiny-battery" ili="in" partOfSpeech="n">
      <Definition>a portable battery pack that recharges a mobile phone</Definition>
    </Synset>
    <Synset id="tiny-cafe" ili="" partOfSpeech="n">
      <Definition>a small restaurant that serves coffee and drinks</Definition>
    </Synset>
  </Lexicon>
</LexicalResource>
