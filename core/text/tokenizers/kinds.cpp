#include "core/text/tokenizers/kinds.h"

namespace outspan {

std::span<const TokenizerKind> tokenizer_kinds() {
  constexpr SpecialNames square = {"[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"};
  constexpr SpecialNames angled = {"<pad>", "<unk>", "<s>", "</s>", "<mask>"};
  static const std::vector<TokenizerKind> kinds = {
      {.algorithm = "WordPiece",
       .classes = {"Bert", "DistilBert", "Electra", "ConvBert", "MobileBert", "SqueezeBert", "LayoutLM", "Lxmert",
                   "DPRContextEncoder", "DPRQuestionEncoder", "DPRReader"},
       .model_types = {"bert", "distilbert", "electra"},
       .files = {"vocab.txt"},
       .special = square,
       .read = read_wordpiece},
      {.algorithm = "BPE",
       .classes = {"Roberta", "Bart", "Longformer"},
       .model_types = {"roberta"},
       .files = {"vocab.json", "merges.txt"},
       .special = angled,
       .separators = 2,
       .passage_type = 0,
       .read = read_byte_bpe},
      {.algorithm = "Unigram",
       .classes = {"XLMRoberta"},
       .model_types = {"xlm-roberta"},
       .files = {"sentencepiece.bpe.model"},
       .special = angled,
       .separators = 2,
       .passage_type = 0,
       .read = read_xlm_roberta},
      {.algorithm = "Unigram",
       .classes = {"DebertaV2"},
       .model_types = {"deberta-v2"},
       .files = {"spm.model"},
       .special = square,
       .read = read_deberta},
  };
  return kinds;
}

}  // namespace outspan
