<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>outspan</id>
  <name>Outspan</name>
  <summary>Study question answering outside its training domain</summary>
  <description>
    <p>
      Outspan trains and compares extractive question-answering models on data unlike that which they learnt from.
      From one window you can:
    </p>
    <ul>
      <li>Launch DistilBERT and BERT experiments, on your machine or on Slurm</li>
      <li>Watch exact-match and F1 curves as they train</li>
      <li>Compare several models' answers on the passage, and analyse their errors</li>
    </ul>
  </description>
  <launchable type="desktop-id">outspan.desktop</launchable>
  <provides>
    <binary>outspan</binary>
    <binary>outspan-studio</binary>
  </provides>
  <content_rating type="oars-1.1"/>
</component>
