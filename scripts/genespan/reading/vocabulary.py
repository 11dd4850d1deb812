"""What the name of a row or column says that it holds. Patterns are for a whole `header_key`."""

import re

from genespan.names import header_key

SAMPLE_IDS = re.compile(r"(sample|cell)(id|name|label|barcode)?s?|barcodes?|(patient|subject)(id)?")
GENE_IDS = re.compile(
    r"(ens(embl)?|entrez|ncbi|pr|refseq|hgnc|mgi|flybase|wormbase|tair|affy|illumina)?"
    r"(gene|feature|probe(set)?|transcript|tx|target|tracking)?(stable)?ids?(version)?"
    r"|ens(embl)?(gene|transcript)?|ensg|entrez(gene)?|refseq|accession|locustag|systematicname"
    r"|probe(set|name)?s?|transcripts?|idref|orf|rownames?"
)
# These hold ids in one file and symbols in the next.
GENES = re.compile(r"(gene|feature|name)s?")
SYMBOLS = re.compile(
    r"(hugo|hgnc|mgi|approved|official|pr|external)?(gene)?symbols?"
    r"|(external|associated)?gene(short)?names?|featurename"
)
ROW_COUNTERS = re.compile(r"|x1?|v1|index|n[or]|row(id|number)?|unnamed0")
CHROMOSOMES = re.compile(r"(gene)?chr(om(osome)?)?(scaffold)?(name)?|seqnames?")
COORDINATES = re.compile(r"start|end|stop|strand|width")
GENE_PROPERTIES = re.compile(
    r"(gene|exon|transcript|feature|eff|effective|merged)?length(bp|kb)?"
    r"|(gene|exon|tx|transcript)(start|end|len|width|strand|count|version)(bp)?"
    r"|(start|end)(position|bp)|version(gene)?|tax(on)?id"
    r"|(percent(age)?)?(gene)?gccontent|gweight|(gene)?description|notes?|comments?"
)
# Numbers that stand among the genes of a table with a row for each sample.
SAMPLE_PROPERTIES = re.compile(
    r"age|sex|gender|bmi|batch|lane|rin|pmi|time(point)?|days?|hours?|dose|group|condition"
    r"|treatment|class|label|cluster|replicate"
)
# Short names that a sample may have as well.
TWO_MEANINGS = re.compile(
    r"gc|len|(row|grand)?(total|sum)s?|sd|se|sem|stat|fc|min|max|var(iance)?|cv|rank|score"
    rf"|{COORDINATES.pattern}"
)
# Searched for among the words of a name, as in "S1.Detection Pval" or "S1_fpkm".
MEASURES = re.compile(
    r"\b([pq] ?val(?:ue)?s?|p ?adj|fdr|detection|log ?2? ?fc|fold ?change|lfc ?se|(?:base)?mean"
    r"|average|avg|ave ?expr|median|std|stdev|stderr|nbeads|[fr]pkm|tpm|cpm"
    r"|normali[sz]ed|raw|id$)\b"
)
_HTSEQ = ("no_feature", "ambiguous", "too_low_aQual", "not_aligned", "alignment_not_unique")
COUNTING_SUMMARIES = [
    *(prefix + name for prefix in ("", "__") for name in _HTSEQ),
    *("N_unmapped", "N_multimapping", "N_noFeature", "N_ambiguous"),
]
ENSEMBL_GENE = re.compile(r"ENS[A-Z]*G\d{6,}.*")
TRANSCRIPT = re.compile(r"(ENS[A-Z]*T|[NX][MR]_|FBtr)\d{6,}.*")
ALIGNMENT = re.compile(r".*\.(bam|sam|cram)", re.IGNORECASE)


def is_named(name: str, *patterns: re.Pattern[str]) -> bool:
    key = header_key(name)
    return any(pattern.fullmatch(key) for pattern in patterns)


def names_rows(name: str) -> bool:
    """Whether this is a header for a column of ids."""
    return is_named(name, GENE_IDS, GENES, SYMBOLS, SAMPLE_IDS)


def measures_in(name: str) -> set[str]:
    words = re.sub(r"[\W_]+|(?<=[a-z\d])(?=[A-Z][a-z])", " ", name).casefold().strip()
    return set(MEASURES.findall(words))
