from sklearn.model_selection import StratifiedKFold, train_test_split

# The chapter's parameters. The splits also depend on the order of the rows and of the classes.
SEED = 42
TEST_SHARE = 0.15
FOLD_COUNT = 5
MAX_BLANK_COUNT = 1
CLASS_INDEXES = {"damage only": 0, "minor injury": 1, "serious or fatal": 2}


def model(dbt, session):
    collisions = dbt.ref("collisions").order("row_index").df()
    labels = collisions["severity"].map(CLASS_INDEXES)
    features = collisions.drop(columns=["row_index", "collision_id", "severity"])

    development, _ = train_test_split(
        features, test_size=TEST_SHARE, stratify=labels, random_state=SEED
    )
    development = development[development.isna().sum(axis="columns") <= MAX_BLANK_COUNT]
    folds = StratifiedKFold(FOLD_COUNT, shuffle=True, random_state=SEED)
    _, validation = next(folds.split(development, labels[development.index]))

    splits = collisions.loc[development.index, ["row_index"]]
    return splits.assign(is_validation=splits.index.isin(development.index[validation]))
